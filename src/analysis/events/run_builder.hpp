#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <vector>

#include "analysis/events/collection_rows.hpp"
#include "analysis/merge/recorded_run.hpp"
#include "model/query.hpp"
#include "runtimes/runtime.hpp"

namespace gcmeter::analysis {

/// Adds up the events of one run, in memory that does not grow with their number. It throws `InputError`.
class RunBuilder : public model::EventSink {
 public:
  /// What the builders of one reading share.
  struct Setting {
    model::Query query{};
    /// Positions count from this if it is set, and otherwise from the first stamp. With both clocks it also tells the
    /// time of day for a log that has only uptimes.
    model::Stamp origin{};
    const Landmarks* landmarks = nullptr;
  };
  /// Gets nothing for a run that lies outside the window.
  using OnEnd = std::function<void(std::optional<RecordedRun>)>;

  /// The setting must outlive it. `on_end` is not called for a run with no GC data.
  RunBuilder(const Setting& setting, OnEnd on_end);
  ~RunBuilder() override;

  void on_runtime(model::Runtime runtime) override;
  void on_time(model::Stamp now) override;
  void on_gap() override;
  void on_collections_missing() override;
  void on_clock_step(WallTime step) override;
  bool covers(model::Stamp moment) const override;
  void on_pause(const model::PauseEvent& pause) override;
  void on_pause_sum(model::Stamp end, WallTime sum, WallTime longest) override;
  void on_stop(const model::StopEvent& stop) override;
  void on_stall(model::Stamp end, WallTime duration) override;
  void on_pacing(model::Stamp end, WorkerTime delay) override;
  void on_phases(const model::PhasesEvent& phases) override;
  bool wants_each_worker(std::int64_t gc_id) const override;
  void on_collection(model::Stamp end, model::Name cause) override;
  void on_heap(const model::HeapEvent& heap) override;
  void on_flow(model::Stamp end, model::Flow flow, std::int64_t bytes) override;
  void on_memory(model::Stamp now, const model::Memory& reading) override;
  void on_out_of_memory(model::Stamp now, model::MemoryArea area) override;
  void on_run_end(model::RunFacts facts) override;

  /// The run so far. More events may follow.
  RecordedRun snapshot(model::RunFacts facts) const;

 private:
  struct Open;
  /// Where a trace has the stamp. Nothing if no trace is written.
  std::optional<WallTime> trace_position(model::Stamp stamp) const;
  model::RunTracer& tracer();
  CollectionRows::When when(model::Stamp end) const;

  const model::Query& query_;
  const Landmarks* landmarks_;
  OnEnd on_end_;
  std::unique_ptr<Open> open_;
  std::unique_ptr<runtimes::MemoryWatch> memory_watch_ = std::make_unique<runtimes::MemoryWatch>();
  std::unique_ptr<model::RunTracer> tracer_;
  std::optional<CollectionRows> rows_;
};

}  // namespace gcmeter::analysis
