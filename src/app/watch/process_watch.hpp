#pragma once

#include <optional>
#include <span>

#include "analysis/events/memory_history.hpp"
#include "analysis/live/sample_history.hpp"
#include "app/polling/window_stops.hpp"
#include "app/watch/resident_watch.hpp"
#include "app/watch/sampler.hpp"
#include "app/watch/schedule.hpp"
#include "model/group_rule.hpp"
#include "model/observation.hpp"
#include "sources/hsperf/live_counters.hpp"
#include "sources/proc/address_space.hpp"
#include "sources/proc/process.hpp"
#include "sources/proc/thread_sampler.hpp"

namespace gcmeter::app {

/// Samples one process densely, over windows of time. It may become a JVM at any moment.
class ProcessWatch {
 public:
  /// The first window opens at `started`, the start of the process. The rules must outlive the watch.
  ProcessWatch(sources::proc::Process process, Instant started, std::span<const model::GroupRule> rules);

  void allow_reading_memory() { sampler_.allow_reading_memory(); }
  /// From now on, `sample` also splits the memory when that is due. A thorough pace does so for any process, and shows
  /// the last split. Otherwise it is done for a JVM, and the one near the peak is shown.
  void split_memory(ResidentWatch::Pace pace);
  bool is_thorough() const { return is_thorough_; }
  /// A reading for the edge of a window. It is a split only at a thorough pace.
  void read_memory();
  /// After `add_stops_to`. It begins the next window's readings.
  void add_memory_to(model::MeasuredRun& live);
  /// From now on, `sample` also finds single stops.
  void poll_stops(const model::Query& query, bool expects_log);
  void expect_no_log();
  /// After the last sample of a window, for its run.
  void add_stops_to(model::MeasuredRun& live, bool is_running);

  /// A cheap sample. False once the process has ended, and the figures then stay as last sampled.
  bool sample();
  /// A sample that reads every thread's name, for the edge of a window.
  bool sample_fully();
  Instant next_sample() const;

  /// For a process that has ended and is not yet reaped: brings its CPU and wall time up to date, and notes its status.
  void read_final_cpu();

  /// From the start of the window to the last sample.
  model::Observation observe() const;
  /// Ends the window at the last sample, and opens the next.
  model::Observation next_window();

  /// After the last observation of a process that has ended, when the caller must not wait for the disk.
  void close_counters() { sources::close_in_background(sampler_.counters.release()); }

  std::vector<int> children() const;
  const sources::proc::Process& process() const { return process_; }
  const model::Identity& identity() const { return sampler_.identity(); }
  Instant window_start() const { return window_start_; }
  std::size_t thread_count() const { return thread_count_; }

 private:
  bool take_sample(Instant now);
  Instant sample_due() const;
  bool follows_threads() const;
  bool should_identify(Instant now) const;
  void identify(Instant now);
  void leave_out_launcher();
  void keep_history(Instant from);
  void follow_cgroups();
  void split_memory_if_due(Instant now);
  void keep(std::optional<model::Memory> reading);
  void read_paging(std::int64_t swapped_bytes);
  Sampler::Threads threads_to_list(Instant now, bool count_changed);

  sources::proc::Process process_;
  Sampler sampler_;
  std::span<const model::GroupRule> rules_;
  analysis::SampleHistory history_;
  std::unique_ptr<WindowStops> stops_;
  Instant polled_at_;
  bool was_another_program_ = false;
  bool maps_denied_ = false;

  Instant window_start_;
  core::CpuTime cpu_before_;
  std::optional<model::Counters> counters_before_;
  Instant sampled_at_;
  core::CpuTime cpu_;
  std::optional<std::int64_t> peak_rss_bytes_;
  std::int64_t peak_anonymous_bytes_ = 0;
  std::int64_t peak_shared_bytes_ = 0;  ///< With the pages of files.
  std::int64_t peak_file_bytes_ = 0;
  std::optional<model::Paging> paging_;
  std::string cgroups_;
  ResidentWatch resident_;
  bool is_thorough_ = false;
  analysis::MemoryHistory memory_history_;
  std::optional<sources::proc::MemoryKills> memory_kills_;
  struct {
    Instant at;
    core::CpuTime cpu;
  } last_alone_;  ///< The last sample with one thread.

  Instant aging_since_;  ///< Sampling is densest just after this.
  Instant next_survey_;
  Instant next_identify_;
  Span identify_delay_ = first_identify_delay;
  sources::proc::MemorySize memory_;
  std::size_t thread_count_ = 0;
  struct {
    std::size_t threads = 0;
    std::int64_t mapped_bytes = 0;
  } identified_at_;
  std::size_t samples_since_change_ = 0;
};

}  // namespace gcmeter::app
