#pragma once

#include <memory>
#include <vector>

#include "model/events.hpp"
#include "model/polled.hpp"
#include "runtimes/hotspot/last_resort.hpp"

namespace gcmeter::sources::polled {

/// Gives a sink what polling found, as the reader of a log would.
class Replay {
 public:
  /// Both must outlive it. The date of the JVM's start may be unknown.
  Replay(model::EventSink& sink, model::Names& names, std::optional<std::int64_t> origin_epoch_ns)
      : sink_{sink}, names_{names}, origin_epoch_ns_{origin_epoch_ns} {
    sink_.on_runtime(model::Runtime::hotspot);
  }

  void on_time(std::int64_t uptime);
  /// Nothing was recorded between these uptimes.
  void on_gap(std::int64_t from, std::int64_t to);
  void add(const model::polled::Event& event);
  /// The JVM was found to have ended at that uptime.
  void end(model::Ending ending, std::int64_t uptime);
  /// After the last event, this counts a stop that has not ended, as far as it was seen.
  void close_open_stop();

  /// `about` has what holds for the JVM's whole life, and `pauses` if its counters count them.
  model::RunFacts facts(const model::Run& about, bool is_running) const;

 private:
  model::Stamp stamp(std::int64_t uptime) const;
  model::Name name_of(const std::string& text) { return text.empty() ? nullptr : names_.intern(text); }
  double share_in_window(std::int64_t start, std::int64_t duration) const;
  void add_heap(const model::polled::Pause& pause, const model::PauseEvent& event);

  void take(const model::polled::Pause& pause);
  void take(const model::polled::Waits& waits);
  void take(const model::polled::Stop& stop);
  void take(const model::polled::OpenStop& stop);
  void take(const model::polled::Group& group);
  void take(const model::polled::Sample& sample);
  void take(const model::polled::Resident& event);
  void take(const model::polled::End& event);
  /// What it says of this JVM shows as a gap between its files.
  static void take(const model::polled::WriteFailure& /*failure*/) {}

  model::EventSink& sink_;
  model::Names& names_;
  std::optional<std::int64_t> origin_epoch_ns_;
  std::shared_ptr<const model::Scheduling> next_scheduling_;
  std::optional<model::polled::OpenStop> open_stop_;
  std::optional<WallTime> unfinished_;
  std::vector<model::polled::Group> next_groups_;
  std::vector<model::CpuGroup> groups_;
  WorkerTime throttled_;
  model::PolledFacts facts_;
  runtimes::hotspot::LastResort last_resort_;
  std::optional<std::int64_t> first_uptime_;
  std::int64_t missed_ns_ = 0;
  std::int64_t last_metaspace_ = 0;
  std::int64_t merged_ = 0;
  WallTime merged_in_a_row_;
  WallTime most_merged_;
  WallTime longest_;
};

}  // namespace gcmeter::sources::polled
