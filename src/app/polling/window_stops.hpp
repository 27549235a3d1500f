#pragma once

#include <memory>
#include <optional>

#include "analysis/events/run_collector.hpp"
#include "app/polling/end_watch.hpp"
#include "app/polling/stop_poller.hpp"
#include "sources/polled/replay.hpp"

namespace gcmeter::app {

/// The single stops of one JVM in each window of `run` or `stat`. Every call takes the same sampler.
class WindowStops {
 public:
  /// Where a log will have the stops, polling adds only the late threads and the signs of a lack of memory.
  WindowStops(const model::Query& query, bool expects_log);

  /// Does nothing until the JVM has started, and nothing after that.
  void start(Sampler& sampler, const sources::proc::Process& process, Instant window_start);
  /// Whether it is worth polling between samples.
  bool is_dense() const { return poller_ && (!expects_log_ || has_had_trouble_ || poller_->needs_close_watch()); }
  bool are_all_short() const { return poller_ && !has_long_stops_; }
  void expect_no_log() { expects_log_ = false; }

  /// True if a long stop has just ended.
  bool poll(const Sampler& sampler);
  /// For a JVM that has ended, before it is reaped.
  void read_status() {
    if (end_watch_) end_watch_->read_status();
  }
  /// The last poll, once the JVM has ended. Returns how it did.
  std::optional<model::Ending> finish(const Sampler& sampler);
  /// Gives the stops to the window's run, which has had its log, and opens the next window.
  void add_to(model::MeasuredRun& live, Instant end, bool is_running);

 private:
  /// Its members refer to each other, so it cannot be moved.
  struct OpenWindow {
    OpenWindow(const model::Query& query, std::int64_t start);

    model::Names names;
    analysis::RunCollector runs;
    std::unique_ptr<model::EventSink> sink = runs.begin_run();
    sources::polled::Replay replay{*sink, names, std::nullopt};
  };

  model::Query query_;
  bool expects_log_;
  bool has_tried_ = false;
  bool has_long_stops_ = false;
  bool has_had_trouble_ = false;  ///< A slow safepoint, or a full collection for want of room.
  std::optional<EndWatch> end_watch_;
  std::optional<JvmClock> clock_;
  std::unique_ptr<StopPoller> poller_;
  std::unique_ptr<OpenWindow> open_;
};

}  // namespace gcmeter::app
