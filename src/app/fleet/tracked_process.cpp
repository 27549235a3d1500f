#include "app/fleet/tracked_process.hpp"

#include <unistd.h>

#include <algorithm>

#include "analysis/live/live_run.hpp"
#include "core/host_counters.hpp"
#include "runtimes/runtime.hpp"
#include "sources/hsperf/live_counters.hpp"
#include "sources/proc/cgroup.hpp"
#include "sources/proc/process_root.hpp"

namespace gcmeter::app {
namespace {

namespace proc = sources::proc;

constexpr std::size_t few_exited_threads = 8;
// In refreshes. What seldom changes is read seldom, and each process has its own turn.
constexpr std::int64_t survey_period = 64;
constexpr std::int64_t cgroup_period = 8;

}  // namespace

TrackedProcess::TrackedProcess(const proc::Process& process)
    : birth_{process.birth()}, started_{process.started()}, sampler_{process.pid(), {}, few_exited_threads} {}

std::unique_ptr<TrackedProcess> TrackedProcess::adopt(const proc::Process& process,
                                                      const std::optional<proc::MappedFiles>& files,
                                                      std::int64_t serial, bool reads_memory) {
  auto tracked = std::make_unique<TrackedProcess>(process);
  if (reads_memory) tracked->sampler_.allow_reading_memory();
  tracked->sampler_.identify(process, files);
  auto seen = tracked->observe(process, true, [](std::string_view) { return true; });
  if (!seen) return nullptr;
  seen->start_time = std::chrono::system_clock::now() - (Clock::now() - tracked->started_);
  auto totals = analysis::RunningTotals::begin(*seen);
  if (!totals) return nullptr;
  tracked->figures_ = &tracked->totals_.emplace(std::move(*totals)).figures();
  tracked->figures_->serial = serial;
  tracked->read_cgroup(process, true);
  tracked->first_seen_ = std::move(seen);
  return tracked;
}

void TrackedProcess::follow(const proc::Process& process, bool diagnoses, RecordFolder* folder) {
  // It takes about a second to find a new JVM, and what it did until then can still be told apart.
  constexpr WallTime newborn{std::chrono::seconds{3}};
  std::optional<model::Observation> seen = std::exchange(first_seen_, std::nullopt);
  if (!seen || !seen->identity.jvm) return read_memory(process);
  sampler_.read_flags(process);
  model::Observation inside = sampler_.observe({});
  seen->flags = std::move(inside.flags);
  seen->memory_denied = inside.memory_denied;
  seen->machine_bytes = ::sysconf(_SC_PHYS_PAGES) * ::getpagesize();
  seen->memory_limit_bytes = resident_.limit();
  if (const auto cpus = figures_->cpu_limit) seen->quota = {*cpus};
  model::Run about = analysis::live_run(*seen, {});
  about.subject.arguments.reset();
  about.subject.name = figures_->subject.name;
  about.subject.version = figures_->subject.version;
  figures_->warnings = about.warnings;

  const bool from_birth = seen->wall < newborn;
  const JvmClock clock = clock_.emplace(seen->counters, started_);
  if (seen->counters) poller_ = StopPoller::start(sampler_, *seen->counters, clock, from_birth);
  last_stop_ = Clock::now();
  if (!poller_) {
    about.safepoints.reset();
    about.pauses.reset();
  }
  if (folder) recorder_ = std::make_unique<JvmRecorder>(*folder, about, clock, from_birth, sampler_, process);
  if (folder) resident_.set_pace({.depth = ResidentWatch::Depth::split});
  read_memory(process);
  if (poller_ && diagnoses)
    recent_ = std::make_unique<RecentStops>(std::move(about), from_birth ? 0 : clock.uptime(last_stop_));
  poll(last_stop_);
  if (recent_) recent_->update(*figures_, clock.uptime(Clock::now()));
  if (from_birth) record_sample();
}

void TrackedProcess::poll(Instant now) {
  if (!poller_ || now < next_poll_) return;
  std::vector<model::polled::Event> events = poller_->poll(sampler_);
  if (!events.empty() || poller_->is_in_a_stop()) last_stop_ = now;
  // A lone stop is found whenever it is looked for, and every third poll still sees a wait of 50 ms in the act.
  const bool is_quiet = now - last_stop_ > std::chrono::seconds{2};
  next_poll_ = is_quiet ? now + (stop_poll_interval * 5 / 2) : now;
  if (events.empty()) return;
  if (recent_) recent_->add(events);
  if (recorder_) recorder_->add_stops(std::move(events), sampler_);
}

void TrackedProcess::record_sample() {
  if (recorder_) recorder_->add_sample(*figures_, sampler_, poller_ && poller_->is_in_a_stop());
}

std::unique_ptr<JvmRecorder> TrackedProcess::record_end() {
  poll(std::max(Clock::now(), next_poll_));
  record_sample();
  if (recorder_) recorder_->add_end(sampler_, poller_.get());
  return std::move(recorder_);
}

void TrackedProcess::flush() {
  if (recorder_) recorder_->flush();
}

std::optional<model::Observation> TrackedProcess::observe(const proc::Process& process, bool list_all,
                                                          sources::hsperf::Filter wanted) {
  // The counters come first, so that the process's clock is never behind a host's groups.
  auto counters = sampler_.counters.read_some(process, wanted);
  const Sampler::Threads listing = list_all ? Sampler::Threads::all : Sampler::Threads::newest;
  const auto reading = sampler_.read(process, sampler_.identity().jvm ? listing : Sampler::Threads::none);
  if (!reading) return std::nullopt;
  model::Observation seen = sampler_.observe(std::move(counters));
  seen.wall = WallTime{reading->at - started_};
  seen.process_cpu = reading->cpu;
  sampler_.slim_down();
  return seen;
}

bool TrackedProcess::is_still_itself(const proc::Process& process) const {
  const auto mapped = proc::read_mapped_files(process);
  if (sampler_.identity().jvm) return is_jvm(process, mapped);
  const auto& counters = sampler_.counters.mapping();
  return !mapped || (mapped->counters && counters && mapped->counters->inode == counters->inode);
}

void TrackedProcess::read_cgroup(const proc::Process& process, bool find_anew) {
  if (find_anew) {
    const std::string cgroups = proc::cgroups_of(process);
    sampler_.throttle.find(process, cgroups);
    model::Placement placement = proc::placement_of(analysis::label_text(proc::cpu_cgroup_path(cgroups)));
    if (placement.container_id.empty()) placement.container_id = process.foreign_pid_namespace();
    if (process.thread_count() > 0) {
      figures_->placement = std::move(placement);
      resident_.find_limit(cgroups);
    }
  }
  sampler_.throttle.read();
  figures_->cpu_limit = sampler_.throttle.quota();
  figures_->throttled = sampler_.throttle.throttled();
}

void TrackedProcess::read_memory(const proc::Process& process) {
  auto memory = resident_.glance(process, sampler_);
  if (!memory) return;
  const std::int64_t size = memory->container ? memory->container->held() : memory->resident.value_or(0);
  figures_->memory = std::move(*memory);
  if (!recorder_ || !resident_.wants_split(size, Clock::now())) return;
  if (const auto split = resident_.split(process, sampler_, size)) recorder_->add_memory(*split);
}

bool TrackedProcess::has_been_busy() const {
  return proc::process_clock(figures_->pid) > figures_->cpu.process + CpuTime{std::chrono::milliseconds{20}};
}

bool TrackedProcess::refresh() {
  const auto process = proc::Process::reopen(sampler_.identity().pid, birth_);
  if (!process || !totals_) return false;
  const std::int64_t turn = ++refreshes_ + sampler_.identity().pid;
  const bool survey = turn % survey_period == 0;
  const std::size_t threads_before = sampler_.threads.selected_count();
  const auto seen = observe(*process, survey, runtimes::needs_counter);
  if (!seen) return false;

  // After exec a JVM's threads are gone, and a host's counters stand still.
  const bool in_doubt = sampler_.identity().jvm
                            ? sampler_.threads.selected_count() < (threads_before + 1) / 2
                            : survey || !seen->counters || seen->counters->number(core::host_counters::shut_down) == 1;
  if (in_doubt && !is_still_itself(*process)) return false;
  if (recorder_) recorder_->note_alive();
  totals_->update(*seen);  // NOLINT(bugprone-unchecked-optional-access): checked above, and never reset.
  read_cgroup(*process, turn % cgroup_period == 0 || refreshes_ == 1);
  read_memory(*process);
  poll(std::max(Clock::now(), next_poll_));
  if (recent_ && clock_) recent_->update(*figures_, clock_->uptime(Clock::now()));
  return true;
}

}  // namespace gcmeter::app
