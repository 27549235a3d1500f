#pragma once

#include <fnmatch.h>

#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "model/collection_row.hpp"
#include "model/events.hpp"
#include "model/focus.hpp"
#include "model/window.hpp"

namespace gcmeter::model {

/// Gets each event of one run that is in the window, with the position of its end. Positions may be negative.
class RunTracer {
 public:
  virtual ~RunTracer() = default;

  virtual void on_stop(WallTime end, const StopEvent& stop) = 0;
  virtual void on_phases(WallTime end, const PhasesEvent& phases) = 0;
  virtual void on_stall(WallTime end, WallTime duration) = 0;
  virtual void on_heap(WallTime end, const HeapEvent& heap) = 0;
  /// `start` is the position at which the run starts.
  virtual TracePlace on_run_end(const Run& run, WallTime start) = 0;
};

class Tracer {
 public:
  virtual ~Tracer() = default;

  /// Any number of runs may be open at once.
  virtual std::unique_ptr<RunTracer> begin_run() = 0;
};

/// Whether the name matches one of the globs, or there are none.
inline bool matches_any_glob(std::span<const std::string> globs, const std::string& name) {
  return globs.empty() || std::ranges::any_of(globs, [&](const std::string& glob) {
           return ::fnmatch(glob.c_str(), name.c_str(), 0) == 0;
         });
}

/// What is wanted from logs and recordings.
struct Query {
  Window window{};
  std::size_t timeline_points = points_in_a_profile;
  bool each_worker = false;  ///< A log that gcmeter adds is to list them.
  Tracer* tracer = nullptr;
  std::optional<std::int64_t> gc_id{};  ///< Fills each run's `cycle`.
  std::optional<Focus> focus{};         ///< The worst stops are those nearest to it.
  RowSink* rows = nullptr;
  bool keeps_every_run = false;              ///< In full, however many there are.
  bool tracks_stops = false;                 ///< Fills each run's `track`.
  std::vector<std::string> names{};          ///< Globs. Only the runs so named are wanted, if there are any.
  std::vector<std::string> stream_fields{};  ///< The fields of an export that name the JVM, in place of the known ones.
  std::vector<Budget> goals{};               ///< The user's own limits, by which the runs are judged.
  /// It is told of each step of work that takes long, as on a heap dump.
  std::function<void(std::string_view)> on_progress{};
};

}  // namespace gcmeter::model
