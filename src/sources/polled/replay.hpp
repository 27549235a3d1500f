#pragma once

#include <memory>
#include <vector>

#include "model/events.hpp"
#include "model/polled.hpp"

namespace gcmeter::sources::polled {

/// Gives a sink what polling found, as the reader of a log would.
class Replay {
 public:
  /// Both must outlive it. The date of the JVM's start may be unknown.
  Replay(model::EventSink& sink, model::Names& names, std::optional<std::int64_t> origin_epoch_ns)
      : sink_{sink}, names_{names}, origin_epoch_ns_{origin_epoch_ns} {}

  void on_time(std::int64_t uptime) { sink_.on_time(stamp(uptime)); }
  void add(const model::polled::Event& event);
  /// After the last event, this counts a stop that has not ended, as far as it was seen.
  void close_open_stop();
  /// A JVM that exits in order does so in a safepoint, which holds up no application. The sign of such an exit may
  /// mislead, so a collection or a long wait is kept.
  void forget_open_stop();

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
  void take(const model::polled::End& end);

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
  std::int64_t last_metaspace_ = 0;
  std::int64_t merged_ = 0;
  WallTime merged_in_a_row_;
  WallTime most_merged_;
  WallTime longest_;
};

}  // namespace gcmeter::sources::polled
