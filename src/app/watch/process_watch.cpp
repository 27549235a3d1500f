#include "app/watch/process_watch.hpp"

#include <unistd.h>

#include <algorithm>
#include <utility>

#include "core/parse.hpp"
#include "runtimes/hotspot/signs.hpp"
#include "runtimes/thread_groups.hpp"

namespace gcmeter::app {

namespace proc = sources::proc;

constexpr std::size_t exited_threads_kept_apart = 1024;

ProcessWatch::ProcessWatch(proc::Process process, Instant started, std::span<const model::GroupRule> rules)
    : process_{std::move(process)},
      sampler_{process_.pid(), rules, exited_threads_kept_apart},
      rules_{rules},
      history_{rules},
      window_start_{started},
      sampled_at_{started},
      aging_since_{Clock::now()} {}

bool ProcessWatch::follows_threads() const {
  return identity().jvm || !rules_.empty() || maps_denied_ || sampler_.counters.found();
}

/// A process that becomes a JVM or begins to publish counters changes its mappings, so their size is the cue.
bool ProcessWatch::should_identify(Instant now) const {
  const bool changed = thread_count_ != identified_at_.threads || memory_.mapped_bytes != identified_at_.mapped_bytes;
  const bool got_threads = thread_count_ > 1 && identified_at_.threads <= 1;
  return !sampler_.counters.found() && changed && (now >= next_identify_ || got_threads);
}

void ProcessWatch::identify(Instant now) {
  const auto files = proc::read_mapped_files(process_);
  const bool was_jvm = identity().jvm;
  if (!sampler_.identify(process_, files)) return;
  const std::vector<std::string>& arguments = identity().arguments;
  was_another_program_ |=
      !arguments.empty() && core::base_name(arguments.front()) != runtimes::hotspot::signs::launcher;
  if (identity().jvm && !was_jvm) {
    aging_since_ = next_survey_ = now;
    leave_out_launcher();
  }
  maps_denied_ = !files;

  if (thread_count_ > 1 && identified_at_.threads <= 1) identify_delay_ = first_identify_delay;
  identified_at_ = {thread_count_, memory_.mapped_bytes};
  next_identify_ = now + identify_delay_;
  identify_delay_ =
      std::min(identify_delay_ * 5 / 4, survey_interval(Span::max(), std::max<std::size_t>(thread_count_, 10)));
}

/// A script that ends in `exec java` has one thread for far longer than `java` has.
void ProcessWatch::leave_out_launcher() {
  const bool first_window = !counters_before_;
  if (!first_window || !was_another_program_ || last_alone_.at - window_start_ < std::chrono::milliseconds{50}) return;
  window_start_ = last_alone_.at;
  cpu_before_ = last_alone_.cpu;
  history_ = analysis::SampleHistory{rules_};
}

Sampler::Threads ProcessWatch::threads_to_list(Instant now, bool count_changed) {
  if (!follows_threads()) return Sampler::Threads::none;
  samples_since_change_ = count_changed ? 0 : samples_since_change_ + 1;
  if (now >= next_survey_) return Sampler::Threads::all;
  // The count stays the same when one thread ends and another starts.
  return samples_since_change_ < 2 || samples_since_change_ % 16 == 0 ? Sampler::Threads::newest
                                                                      : Sampler::Threads::known;
}

void ProcessWatch::poll_stops(const model::Query& query, bool expects_log) {
  stops_ = std::make_unique<WindowStops>(query, expects_log);
  stops_->start(sampler_, process_, window_start_);
}

void ProcessWatch::expect_no_log() {
  if (stops_) stops_->expect_no_log();
}

void ProcessWatch::add_stops_to(model::MeasuredRun& live, bool is_running) {
  if (!stops_) return;
  if (!is_running) {
    stops_->start(sampler_, process_, window_start_);
    live.ending = stops_->finish(sampler_);
  }
  stops_->add_to(live, sampled_at_, is_running);
}

bool ProcessWatch::sample() {
  const Instant now = polled_at_ = Clock::now();
  if (!stops_) return take_sample(now);
  stops_->start(sampler_, process_, window_start_);
  // A sample right after a long stop shows what the scheduler did in it.
  const bool is_wanted = stops_->poll(sampler_) || next_survey_ == Instant{};
  return (stops_->is_dense() && !is_wanted && now + (stop_poll_interval / 2) < sample_due()) ||
         take_sample(Clock::now());
}

bool ProcessWatch::take_sample(Instant now) {
  const std::size_t count = process_.thread_count();
  const std::size_t previous_count = std::exchange(thread_count_, count);
  if (should_identify(now)) identify(now);
  const Sampler::Threads threads = threads_to_list(now, count != previous_count);
  if (threads == Sampler::Threads::all) {
    follow_cgroups();
    const proc::Status status = process_.status();
    peak_rss_bytes_ = std::max(peak_rss_bytes_, status.peak_rss_bytes);
    peak_file_bytes_ = std::max(peak_file_bytes_, status.file_bytes);
    read_paging(status.swapped_bytes);
    next_survey_ = now + survey_interval(now - aging_since_, thread_count_);
  }
  if (threads != Sampler::Threads::none) sampler_.throttle.read();
  const auto reading = sampler_.read(process_, threads);
  if (!reading) return false;

  cpu_ = reading->cpu;
  sampled_at_ = reading->at;
  if (count == 1) last_alone_ = {sampled_at_, cpu_};
  memory_ = reading->memory;
  peak_rss_bytes_ = std::max(peak_rss_bytes_.value_or(0), memory_.resident_bytes);
  peak_anonymous_bytes_ = std::max(peak_anonymous_bytes_, memory_.resident_bytes - memory_.shared_bytes);
  peak_shared_bytes_ = std::max(peak_shared_bytes_, memory_.shared_bytes);
  if (follows_threads()) keep_history(now);
  split_memory_if_due(now);
  return true;
}

void ProcessWatch::follow_cgroups() {
  const std::string cgroups = proc::cgroups_of(process_);
  sampler_.throttle.find(process_, cgroups);
  // A process that is ending has left its cgroup.
  if (cgroups == cgroups_ || !process_.status().anonymous_bytes) return;
  cgroups_ = cgroups;
  resident_.find_limit(cgroups);
  if (resident_.limit()) memory_kills_.emplace(cgroups);
}

void ProcessWatch::split_memory(ResidentWatch::Pace pace) {
  resident_.set_pace(pace);
  is_thorough_ = pace.depth == ResidentWatch::Depth::thorough;
}

void ProcessWatch::keep(std::optional<model::Memory> reading) {
  if (is_thorough_) memory_history_.show_the_last();
  if (reading) memory_history_.add(WallTime{sampled_at_ - window_start_}, std::move(*reading));
}

void ProcessWatch::split_memory_if_due(Instant now) {
  // A JVM's tables are opened once it is ready, if they can be.
  const Span age = now - aging_since_;
  const bool has_started =
      age >= std::chrono::seconds{2} || (sampler_.memory() != nullptr && age >= std::chrono::milliseconds{200});
  if (!(is_thorough_ || (identity().jvm && has_started)) || !resident_.wants_split(memory_.resident_bytes, now)) return;
  if (memory_kills_) memory_kills_->mark();
  keep(resident_.split(process_, sampler_, memory_.resident_bytes));
}

void ProcessWatch::read_memory() {
  follow_cgroups();
  if (identity().jvm && !sampler_.memory()) sampler_.read_flags(process_);
  keep(is_thorough_ ? resident_.split(process_, sampler_, memory_.resident_bytes)
                    : resident_.glance(process_, sampler_));
}

void ProcessWatch::add_memory_to(model::MeasuredRun& live) {
  std::exchange(memory_history_, {}).finish(live, {});
  if (live.ending == model::Ending::killed && memory_kills_ && memory_kills_->has_risen())
    live.ending = model::Ending::killed_for_memory;
}

void ProcessWatch::read_paging(std::int64_t swapped_bytes) {
  if (const auto stat = process_.stat())
    paging_ = {stat->major_faults, std::max(paging_.value_or(model::Paging{}).swapped, swapped_bytes)};
}

void ProcessWatch::keep_history(Instant from) {
  history_.add(WallTime{std::max(from, window_start_) - window_start_}, WallTime{sampled_at_ - window_start_},
               cpu_ - cpu_before_, sampler_.threads.usage_by_kind(), sampler_.throttle.throttled());
}

bool ProcessWatch::sample_fully() {
  next_survey_ = next_identify_ = {};
  identified_at_.mapped_bytes = -1;
  return sample();
}

Instant ProcessWatch::next_sample() const {
  return stops_ && stops_->is_dense() ? next_tick(polled_at_, stop_poll_interval) : sample_due();
}

Instant ProcessWatch::sample_due() const {
  const Span interval = sampling_interval(sampled_at_ - aging_since_, sampler_.threads.selected_count(),
                                          stops_ && stops_->are_all_short());
  return next_tick(sampled_at_, thread_count_ > 1 ? interval : std::min(interval, launcher_interval));
}

std::vector<int> ProcessWatch::children() const {
  const auto childless =
      identity().jvm ? sampler_.threads.ids_of(runtimes::never_starts_a_process) : std::vector<int>{};
  return process_.children(childless).value_or(std::vector<int>{});
}

void ProcessWatch::read_final_cpu() {
  if (stops_) stops_->read_status();
  read_paging(0);
  const auto cpu = process_.cpu();
  if (!cpu) return;
  cpu_ = std::max(cpu_, *cpu);
  sampled_at_ = Clock::now();
}

model::Observation ProcessWatch::observe() const {
  model::Observation seen = sampler_.observe(sampler_.counters.read());
  seen.start_time = std::chrono::system_clock::now() - (Clock::now() - window_start_);
  seen.wall = core::WallTime{sampled_at_ - window_start_};
  seen.process_cpu = cpu_ - cpu_before_;
  seen.peak_rss_bytes = peak_rss_bytes_;
  seen.peak_shared_bytes = std::max<std::int64_t>(peak_shared_bytes_ - peak_file_bytes_, 0);
  seen.peak_unshared_bytes = peak_anonymous_bytes_ + peak_file_bytes_;
  seen.machine_bytes = ::sysconf(_SC_PHYS_PAGES) * ::getpagesize();
  seen.paging = paging_;
  seen.memory_limit_bytes = resident_.limit();
  seen.history = history_.history();
  seen.counters_before = counters_before_;
  // Throttling before the first sample cannot be told from that of the cgroup's earlier processes.
  const bool seen_from_start = !seen.history.cpu.empty() &&
                               seen.history.cpu.front().at < WallTime{std::chrono::seconds{1}} &&
                               seen.history.cpu.size() > 1;
  if (const auto cpus = sampler_.throttle.quota())
    seen.quota = {*cpus, seen_from_start ? sampler_.throttle.throttled() : std::nullopt};
  return seen;
}

model::Observation ProcessWatch::next_window() {
  model::Observation seen = observe();
  // Counters that could not be read leave the next window's rise unknown, not counted from zero.
  counters_before_ = seen.counters.value_or(model::Counters{});
  window_start_ = sampled_at_;
  cpu_before_ = cpu_;
  sampler_.threads.start_window();
  sampler_.throttle.start_window();
  history_ = analysis::SampleHistory{rules_};
  keep_history(sampled_at_);
  return seen;
}

}  // namespace gcmeter::app
