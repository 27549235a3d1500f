#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <vector>

#include "analysis/recorded_run.hpp"
#include "model/query.hpp"

namespace gcmeter::analysis {

inline constexpr std::size_t most_runs = 5'000;

/// Adds up the events of each run, in memory that does not grow with their number. It throws `InputError`.
class RunBuilder : public model::EventSink {
 public:
  /// Positions in a run count from `origin` if one is given, and otherwise from its first stamp. An origin with both
  /// clocks also tells the time of day for a log that has only uptimes.
  explicit RunBuilder(const model::Query& query = {}, model::Stamp origin = {}, const Landmarks* landmarks = nullptr);
  ~RunBuilder() override;

  void on_time(model::Stamp now) override;
  void on_gap() override;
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
  void on_out_of_memory(model::Stamp now, model::MemoryArea area) override;
  void on_run_end(model::RunFacts facts) override;

  /// For a log that is read as it is written, whose window is not known at first.
  void start_window_at(model::Window::Edge start) { query_.window.from = start; }
  void end_window_at(model::Window::Edge end) { query_.window.to = end; }

  /// Those that reach into the window.
  std::vector<RecordedRun> take_runs() { return std::move(runs_); }
  bool saw_a_run() const { return saw_a_run_; }

 private:
  struct Open;

  /// Where a trace has the stamp. Nothing if no trace is written.
  std::optional<WallTime> trace_position(model::Stamp stamp) const;
  model::RunTracer& tracer();

  model::Query query_;
  model::Stamp origin_;
  const Landmarks* landmarks_;
  std::unique_ptr<Open> open_;
  std::vector<RecordedRun> runs_;
  bool saw_a_run_ = false;
};

}  // namespace gcmeter::analysis
