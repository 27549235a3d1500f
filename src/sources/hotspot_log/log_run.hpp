#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "model/events.hpp"
#include "sources/collector_guess.hpp"
#include "sources/hotspot_log/collection_ids.hpp"
#include "sources/hotspot_log/log_clock.hpp"
#include "sources/hotspot_log/memory_lines.hpp"
#include "sources/text/scan.hpp"

namespace gcmeter::sources::hotspot_log {

using Rows = std::vector<model::PhaseRow>;
/// Of one pause or table. G1 has about 200. A run may have no more distinct phases than this.
inline constexpr std::size_t most_rows = 5000;

inline constexpr std::string_view stopped_line = "Total time for which application threads were stopped";

struct Place {
  std::string_view file{};
  std::size_t line = 0;
};

/// A pause, and what is logged around it.
struct PauseRecord {
  model::PauseEvent event{};
  Rows rows{};  ///< Those inside it, from depth 0.
  std::optional<Change> heap{};
  std::optional<std::int64_t> promoted{};
  bool collects = false;
  model::Name cycle_trigger = nullptr;  ///< Where it was logged, and counted, for the whole cycle.
  model::CollectionDetail detail{};
};

/// What the parsers of both kinds of log share about one run of a JVM.
class LogRun {
 public:
  LogRun(model::EventSink& event_sink, model::Names& name_table, model::RunFacts& run_facts)
      : sink{event_sink}, names{name_table}, facts{run_facts} {
    sink.on_runtime(model::Runtime::hotspot);
  }

  /// Notes a line that is the JVM's, and its stamp if it has one.
  void note_line(const model::Stamp& stamp, bool may_be_first = false);
  /// For a line of a unified log, whose decorators can change. The stamp gets any clock that earlier lines had.
  void note_unified_line(model::Stamp& stamp, bool may_be_first);
  void note_announcement();
  void not_understood();
  /// The same for a part of a line, or a line that is no pause.
  void detail_not_understood();
  /// Call it after adding a row, or failing to.
  void check_room(const Rows& rows) {
    if (rows.size() >= most_rows) has_full_rows_ = true;
  }
  void note_dropped_messages(std::int64_t count);
  /// Call it where the log goes on in another file, or another part of one.
  void note_seam(std::int64_t next_id, std::string_view file);
  /// Notices collections that the log lacks.
  void note_collection_id(std::int64_t id);

  /// The pause waits until `release_pause`: more about it may follow, or another pause may turn out to contain it.
  void hold_pause(PauseRecord pause);
  PauseRecord* held_pause() { return held_ ? &*held_ : nullptr; }
  void release_pause();
  /// Gives the held pause the CPU times that follow it, unless they are for some other span of time.
  void on_cpu_times(std::string_view text, std::string_view user, std::string_view system, std::string_view real,
                    std::optional<std::int64_t> workers = {});
  /// The held pause, as rows for the one that contains it.
  Rows take_nested_pause();

  /// Without its own detail, it gets what the lines before it gave.
  void on_heap(model::HeapEvent heap);
  void on_stop(const model::StopEvent& stop);
  /// Total time for which application threads were stopped: 0.0001609 seconds, Stopping threads took: 0.0000499 seconds
  void on_stopped_line(std::string_view text, model::Stamp end, model::Name operation);

  void finish();

  model::EventSink& sink;
  model::Names& names;
  model::RunFacts& facts;
  Place place;
  CollectorGuess collector;
  MemoryLines memory;
  model::Name failure = nullptr;               ///< For the next pause.
  model::Stamp now;                            ///< The latest.
  std::optional<std::int64_t> last_gc_id;      ///< The highest.
  model::Name last_trigger = nullptr;          ///< Shenandoah logs it before a cycle.
  std::optional<std::int64_t> failed_request;  ///< Shenandoah logs its size before the pause.
  bool announced = false;                      ///< Its first lines were seen.
  bool has_events = false;
  std::size_t lines_noted = 0;
  /// Lines with the same stamp are in no order, so it is not known which phase is inside which.
  bool has_scrambled_rows = false;

 private:
  void note_step(WallTime step, bool has_uptime);
  void add_notes();

  std::optional<PauseRecord> held_;
  std::optional<std::int64_t> last_heap_id_;
  LogClock clock_;
  CollectionIds ids_;
  model::Stamp last_raw_;
  model::Stamp last_completed_;
  WallTime largest_step_;
  std::int64_t dropped_messages_ = 0;
  std::size_t unread_lines_ = 0;
  std::string first_unread_;
  bool unread_since_pause_ = false;
  bool has_full_rows_ = false;
};

/// Makes the rows from `first` on the children of a new row.
void adopt(Rows& rows, std::size_t first, const model::PhaseRow& parent);

}  // namespace gcmeter::sources::hotspot_log
