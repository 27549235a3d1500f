#include "app/fleet/discovery.hpp"

#include <fnmatch.h>
#include <unistd.h>

#include <algorithm>
#include <map>

#include "analysis/live/rates.hpp"
#include "app/fleet/tracked_process.hpp"

namespace gcmeter::app {
namespace {

namespace proc = sources::proc;

/// What is known of one pid. A process that is not tracked gets another look when it has run and its size has changed.
struct Entry {
  std::unique_ptr<TrackedProcess> tracked{};
  std::optional<CpuTime> cpu{};
  std::chrono::nanoseconds birth{-1};
  std::int64_t mapped_bytes = -1;
  Instant next_look{};
  bool denied = false;
  bool excluded = false;
};

/// Looking at a large process that keeps changing is held to about 0.1% of a core.
Span rest_after_look(std::size_t mappings_and_threads) {
  return mappings_and_threads < 500 ? Span{}
                                    : std::chrono::milliseconds{std::min<std::size_t>(mappings_and_threads, 10'000)};
}

class ProcDiscovery : public Discovery {
 public:
  ProcDiscovery(proc::Process self, std::vector<std::string> globs)
      : self_{std::move(self)},
        own_start_time_{std::chrono::system_clock::now() - (Clock::now() - self_.started())},
        globs_{std::move(globs)} {}

  model::Host refresh() override {
    const Instant began = Clock::now();
    const std::vector<int> pids = proc::process_ids();
    std::erase_if(entries_, [&](const auto& entry) { return !std::ranges::binary_search(pids, entry.first); });
    model::Host host{.own_start_time = own_start_time_};
    for (const int pid : pids) {
      if (pid == self_.pid()) continue;
      Entry& entry = entries_[pid];
      if (entry.tracked && !entry.tracked->refresh()) entry = {};
      if (!entry.tracked && has_changed(pid, entry, began)) look_at(pid, entry);
      if (entry.tracked) {
        host.processes.push_back(&entry.tracked->figures());
        entry.denied = entry.tracked->figures().counters == model::CountersState::denied;
      }
      if (entry.denied && !entry.excluded) ++host.denied;
    }
    host.own_cpu = self_.cpu().value_or(CpuTime{});
    host.own_resident_bytes = own_memory_.size(self_).value_or(proc::MemorySize{}).resident_bytes;
    host.refresh_time = WallTime{Clock::now() - began};
    return host;
  }

  std::vector<model::Load> refresh_loads(model::Host& host) override {
    const auto before = std::exchange(last_loads_, Clock::now());
    host = refresh();
    return rates_.next(host, before ? WallTime{Clock::now() - *before} : WallTime{});
  }

 private:
  static bool has_changed(int pid, Entry& entry, Instant now) {
    const auto cpu = proc::process_clock(pid);
    if (cpu && cpu == entry.cpu) return false;
    const auto stat = proc::stat_of(pid);
    if (!stat) {
      // With hidepid=1 its folder is listed, and closed to us.
      entry = {.cpu = cpu, .denied = errno == EPERM || errno == EACCES};
      return false;
    }
    if (stat->started != entry.birth) entry = {.birth = stat->started};
    if (now < entry.next_look) return false;
    entry.cpu = cpu;
    // Kernel threads and zombies map nothing.
    return std::exchange(entry.mapped_bytes, stat->mapped_bytes) != stat->mapped_bytes && stat->mapped_bytes > 0 &&
           !entry.excluded;
  }

  void look_at(int pid, Entry& entry) {
    auto process = proc::Process::open(pid);
    if (!process) {
      entry = {};
      return;
    }
    const auto files = proc::read_mapped_files(*process);
    entry.denied = !files && process->thread_count() > 0;
    entry.next_look = Clock::now() + rest_after_look(files ? files->mappings : process->thread_count());
    if (!is_jvm(*process, files) && !(files && files->counters)) return;
    entry.tracked = TrackedProcess::adopt(*process, files, ++serial_);
    if (!entry.tracked) {
      // It is starting, and need not change its size again.
      entry.mapped_bytes = -1;
    } else if (!is_wanted(entry.tracked->figures().subject.name.value_or(""))) {
      entry.tracked.reset();
      entry.excluded = true;
    }
  }

  bool is_wanted(const std::string& name) const {
    return globs_.empty() || std::ranges::any_of(globs_, [&](const std::string& glob) {
             return ::fnmatch(glob.c_str(), name.c_str(), 0) == 0;
           });
  }

  proc::Process self_;
  proc::AddressSpace own_memory_;
  std::chrono::system_clock::time_point own_start_time_;
  std::vector<std::string> globs_;
  std::map<int, Entry> entries_;
  std::int64_t serial_ = 0;
  analysis::Rates rates_;
  std::optional<Instant> last_loads_;
};

}  // namespace

Result<std::unique_ptr<Discovery>> Discovery::open(std::vector<std::string> name_globs) {
  sources::allow_more_descriptors();
  auto self = proc::check_mount().and_then([] { return proc::Process::open(::getpid()); });
  if (!self) return tl::unexpected{self.error()};
  return std::make_unique<ProcDiscovery>(std::move(*self), std::move(name_globs));
}

}  // namespace gcmeter::app
