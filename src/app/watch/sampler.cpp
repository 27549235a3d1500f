#include "app/watch/sampler.hpp"

#include <algorithm>
#include <cerrno>

#include "runtimes/hotspot/signs.hpp"
#include "runtimes/thread_groups.hpp"

namespace gcmeter::app {

namespace proc = sources::proc;
namespace signs = runtimes::hotspot::signs;

bool is_jvm(const proc::Process& process, const std::optional<proc::MappedFiles>& files) {
  if (files) return files->hotspot;
  if (process.thread_count() < signs::fewest_threads) return false;
  std::vector<int> tids = process.thread_ids();
  tids.resize(std::min(tids.size(), signs::most_threads_before_vm_thread));
  return process.thread_name(process.pid()) == signs::launcher ||
         std::ranges::any_of(tids, [&](int tid) { return process.thread_name(tid) == signs::vm_thread; });
}

Sampler::Sampler(int pid, std::span<const model::GroupRule> rules, std::size_t exited_kept_apart)
    : threads{[rules](std::string_view name) { return runtimes::thread_kind(name, rules); }, exited_kept_apart},
      identity_{.pid = pid} {}

bool Sampler::identify(const proc::Process& process, const std::optional<proc::MappedFiles>& files) {
  model::Identity identity = process.identity();
  // Those files read as empty once the first thread has exited.
  if (identity.arguments.empty() && !identity_.arguments.empty()) return false;
  identity.jvm = identity_.jvm || is_jvm(process, files);
  identity.jdk_launcher = files ? files->jdk_launcher : process.thread_name(process.pid()) == signs::launcher;
  identity_ = std::move(identity);
  if (identity_.jvm || !files || files->counters) counters.find(process, files);
  if (files && files->hotspot && !memory_) jvm_library_ = files->jvm_library;
  if (!counters.found() && process.thread_count() >= signs::fewest_threads) find_counters_in_memory(process);
  return true;
}

void Sampler::open_memory(const proc::Process& process) {
  if (!may_read_memory_ || jvm_library_ == 0) return;
  const std::uint64_t library = std::exchange(jvm_library_, 0);
  auto memory = std::make_unique<sources::memory::ProcessMemory>(process.pid());
  std::array<char, 1> first{};
  memory_denied_ = !memory->read(library, first) && (errno == EPERM || errno == EACCES);
  memory_ = sources::memory::JvmMemory::open(std::move(memory), library);
}

void Sampler::find_counters_in_memory(const proc::Process& process) {
  open_memory(process);
  if (!memory_ || !memory_->counters()) return;
  // A file outlasts the process, and may have been made since the last look.
  counters.find(process, proc::read_mapped_files(process));
  if (!counters.found()) counters.find_inside(memory_);
  read_flags(process);
}

void Sampler::read_flags(const proc::Process& process) {
  open_memory(process);
  if (auto flags = memory_ ? memory_->read_flags() : std::vector<model::Flag>{}; !flags.empty())
    flags_ = std::move(flags);
}

std::optional<Sampler::Reading> Sampler::read(const proc::Process& process, Threads wanted) {
  if (wanted == Threads::all) threads.list_all(process);
  if (wanted == Threads::newest) threads.list_newest(process);
  if (wanted != Threads::none) threads.read(process);
  const auto cpu = process.cpu();
  const Instant at = Clock::now();
  const auto memory = address_space_.size(process);
  if (!cpu || !memory) return std::nullopt;
  threads.accept();
  return Reading{*cpu, *memory, at};
}

model::Observation Sampler::observe(tl::expected<model::Counters, model::CountersGap> values) const {
  model::Observation seen{.identity = identity_,
                          .threads = threads.usage(),
                          .first_names = threads.first_names(),
                          .coarse_clock = threads.coarse(),
                          .flags = flags_,
                          .memory_denied = memory_denied_};
  if (!values) {
    seen.counters_gap = values.error();
  } else if (const auto& damage = values->damage) {
    seen.counters_gap = {model::CountersGap::Reason::unreadable, *damage};
  } else {
    seen.counters = std::move(*values);
  }
  return seen;
}

void Sampler::slim_down() {
  identity_ = {.pid = identity_.pid, .jvm = identity_.jvm, .jdk_launcher = identity_.jdk_launcher};
  address_space_ = {};
  flags_ = {};
}

}  // namespace gcmeter::app
