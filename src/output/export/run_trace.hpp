#pragma once

#include <cstdint>
#include <deque>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "output/export/trace.hpp"

namespace gcmeter::output {

/// Draws one run as a process of a trace. Each track is a thread of it.
class RunTrace : public model::RunTracer {
 public:
  RunTrace(TraceWriter& document, int process) : document_{document}, process_{process} {}

  void on_stop(WallTime end, const model::StopEvent& stop) override;
  void on_phases(WallTime end, const model::PhasesEvent& phases) override;
  void on_stall(WallTime end, WallTime duration) override;
  void on_heap(WallTime end, const model::HeapEvent& heap) override;
  model::TracePlace on_run_end(const model::Run& run, WallTime start) override;

 private:
  struct Slice {
    int track = 0;
    WallTime start{};
    WallTime duration{};

    WallTime end() const { return start + duration; }
  };
  struct Root {
    std::string name;
    Slice slice;
    bool has_children;
  };
  /// Tracks of one kind are listed together, in this order.
  enum class Group : std::uint8_t { safepoints, pauses, concurrent, workers, stalls };

  int track(Group group, const std::string& name, std::size_t lane = 0);
  /// On the first lane that is free. A slice that overlaps the last by no more than `rounding` is moved after it.
  Slice place(Group group, const std::string& name, WallTime start, WallTime duration, WallTime rounding);
  WallTime shifted(WallTime start);
  void add_children(const Slice& root, std::span<const model::PhaseRow> rows);
  void add_workers(const Slice& root, std::span<const model::PhaseRow> rows, const model::PhasesEvent& phases);
  void slice(const Slice& where, std::string_view name, std::string_view category, std::string_view arguments);

  TraceWriter& document_;
  int process_;
  std::optional<WallTime> shift_;
  std::map<std::pair<std::string, std::size_t>, int> tracks_;
  std::map<int, WallTime> busy_until_;
  std::deque<Root> recent_roots_;
};

}  // namespace gcmeter::output
