#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <cstdlib>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "core/phase_ledger.hpp"
#include "model/names.hpp"
#include "model/profile.hpp"

/// What readers of logs and recordings find. Each event is stamped with its end.
namespace gcmeter::model {

/// In nanoseconds. A log may have either clock, both or none.
struct Stamp {
  std::optional<std::int64_t> uptime{};
  std::optional<std::int64_t> epoch{};

  Stamp plus(WallTime time) const {
    const auto later = [&](std::optional<std::int64_t> ns) { return ns ? std::optional{*ns + time.ns()} : ns; };
    return {later(uptime), later(epoch)};
  }
  explicit operator bool() const { return uptime || epoch; }
};

/// One stretch of one worker's work.
struct WorkerSpan {
  std::int64_t worker = 0;
  WallTime duration{};
  std::optional<WallTime> start{};  ///< From the start of the tree's root.
};

/// One row of a tree of timings, in tree order.
struct PhaseRow {
  Name name = nullptr;
  std::size_t depth = 0;
  Kind kind = Kind::pause;
  std::optional<WallTime> net{};  ///< Empty for workers, and for a row that only leads to others.
  std::optional<WallTime> gross{};
  std::optional<core::WorkerRound> workers{};
  core::PartRole role = core::PartRole::part;
  std::optional<WallTime> start{};  ///< From the start of the tree's root.
  std::vector<WorkerSpan> each{};
};

struct PauseEvent {
  Stamp end{};
  WallTime duration{};
  std::optional<std::int64_t> gc_id{};
  Name name = nullptr;
  Name parent = nullptr;  ///< The phase that it is under, if any.
  Name trigger = nullptr;
  Name failure = nullptr;
  bool is_full = false;
  std::optional<PauseCpu> cpu{};
  std::optional<std::int64_t> failed_request{};  ///< The bytes that an allocation is waiting for.
  std::optional<WallTime> logging{};             ///< Between lines of its log that no work lies between.
  bool ends_marking = false;
  std::int64_t references = 0;  ///< Those that it found, where the input counts them and does not time them.
  WallTime overrun{};  ///< By how much its own record says that it held the application for longer than `duration`.
};

/// A safepoint. The pauses inside it come before it.
struct StopEvent {
  Stamp end{};
  WallTime stopped{};
  std::optional<WallTime> reach{};
  Name operation = nullptr;
  std::shared_ptr<const LateThread> late_thread{};
  std::shared_ptr<const Scheduling> scheduling{};
  std::optional<WallTime> leeway{};
};

/// Bytes in use before and after, and committed.
struct Sizes {
  std::int64_t before = 0;
  std::int64_t after = 0;
  std::optional<std::int64_t> capacity{};
};

/// What a source tells of a collection, beyond the size of the heap.
struct CollectionDetail {
  static constexpr std::size_t oldest = 15;

  std::optional<Sizes>& operator[](Pool pool) { return pools.at(static_cast<std::size_t>(pool)); }
  const std::optional<Sizes>& operator[](Pool pool) const { return pools.at(static_cast<std::size_t>(pool)); }

  std::array<std::optional<Sizes>, pool_count> pools{};
  std::optional<Sizes> young{};  ///< Eden and the survivors, where they are not told apart.
  std::optional<std::int64_t> live{};
  std::optional<std::int64_t> phantoms_freed{};
  std::optional<std::int64_t> tenuring_threshold{};
  std::array<std::int64_t, oldest> by_age{};
};

/// Bytes in use around a collection, or a step of one.
struct HeapEvent {
  Stamp end{};
  std::int64_t before = 0;
  std::int64_t after = 0;
  std::optional<std::int64_t> capacity{};
  std::optional<std::int64_t> gc_id{};
  bool collects = true;  ///< False for a step such as a remark, which does not leave the heap "after GC".
  bool whole = false;    ///< The old generation was collected too, so what is left is close to the live set.
  bool is_full = false;
  bool is_mixed = false;
  Name trigger = nullptr;
  WallTime paused{};
  const CollectionDetail* detail = nullptr;  ///< It lasts only for the call.
};

enum class Flow : std::uint8_t { promoted, promoted_by_next, reclaimed };

enum class RowSource : std::uint8_t {
  lines,
  tables,  ///< Shenandoah's. They come late, repeat its plain lines in more detail, and take their place.
  sums,    ///< A host's, over a cycle: for statistics alone.
  spans,   ///< The same phases one by one: for everything else.
};

/// A tree of timings. Its root is the first row that has a time, and those before it only lead there.
struct PhasesEvent {
  Stamp end{};
  std::span<const PhaseRow> rows{};
  RowSource source = RowSource::lines;
  std::optional<std::int64_t> gc_id{};
  Name trigger = nullptr;

  std::span<const PhaseRow> from_root() const {
    return {std::ranges::find_if(rows, [](const PhaseRow& row) { return row.net.has_value(); }), rows.end()};
  }
};

/// Whether a row of Shenandoah's table is the phase that a line gave. The two word and time it a little differently.
inline bool is_same_phase(std::string_view name, WallTime time, std::string_view other_name, WallTime other_time) {
  constexpr std::size_t compared = 15;
  const auto lower = [](char c) { return c | ' '; };
  return std::abs((time - other_time).ns()) <= 500'000 + (time.ns() / 10) &&
         std::ranges::equal(name.substr(0, std::min(compared, other_name.size())),
                            other_name.substr(0, std::min(compared, name.size())), {}, lower, lower);
}

/// What is known of a run whose events come from polling its counters.
struct PolledFacts {
  Bound pause_totals = Bound::exact;
  bool longest_may_be_hidden = false;  ///< Among pauses of which only the sum is known.
  bool is_running = false;
  std::optional<Quota> quota{};
  std::optional<std::int64_t> peak_rss_bytes{};
  std::optional<WorkerTime> stolen{};
  std::optional<Ending> ending{};
  std::optional<OutOfMemory> out_of_memory{};  ///< Its time counts from the run's first stamp.
};

/// What a reader knows of a run once it has read all of it.
struct RunFacts {
  Subject subject{};
  std::vector<Source> sources{};
  std::optional<int> cpus{};
  std::optional<Cpu> cpu{};
  bool has_gc_data = true;  ///< Otherwise it is no run at all.
  bool has_its_start = false;
  bool is_recording = false;
  bool legacy_log = false;
  bool has_times = false;
  bool would_show_pauses = false;  ///< So that none seen means none happened.
  bool would_show_stalls = false;
  bool lost_events = false;
  bool has_several_writers = false;  ///< JVMs that nothing tells apart.
  bool shows_workers = false;        ///< Outside the window. The builder sets this and the next.
  bool shows_parts = false;          ///< Of pauses.
  std::vector<Warning> warnings{};
  Settings settings{};
  bool code_cache_filled = false;
  CodeSamples samples{};
  std::vector<CycleKind> cycle_kinds{};
  std::vector<HeapContents> histograms{};  ///< The first and the last that a log has.
  std::optional<PolledFacts> polled{};     ///< Its `cpu` is then that of the window.
};

/// Takes the events of one run.
class EventSink {
 public:
  virtual ~EventSink() = default;

  /// Says whose words the names in the events are. It comes before any pause, safepoint or collection.
  virtual void on_runtime(Runtime runtime) = 0;
  /// The run had come this far. The first call gives its start.
  virtual void on_time(Stamp now) = 0;
  /// Nothing is known of the time between the last call of `on_time` and the next.
  virtual void on_gap() = 0;
  /// The next heap event does not follow on the last.
  virtual void on_collections_missing() = 0;
  /// The dates that follow are so much later than they would have been.
  virtual void on_clock_step(WallTime step) = 0;

  /// Whether what happened then is to be counted, for a reader that adds something up by itself.
  virtual bool covers(Stamp moment) const = 0;

  virtual void on_pause(const PauseEvent& pause) = 0;
  /// The pauses of one collection, where they are not known one by one.
  virtual void on_pause_sum(Stamp end, WallTime sum, WallTime longest) = 0;
  virtual void on_stop(const StopEvent& stop) = 0;
  virtual void on_stall(Stamp end, WallTime duration) = 0;
  /// Delays that are known only as a sum over threads.
  virtual void on_pacing(Stamp end, WorkerTime delay) = 0;
  /// Those of a pause come after it, and before the eighth pause that follows.
  virtual void on_phases(const PhasesEvent& phases) = 0;
  /// Whether it is worth listing each worker in the phases of this collection.
  virtual bool wants_each_worker(std::int64_t gc_id) const = 0;
  virtual void on_collection(Stamp end, Name cause) = 0;
  virtual void on_heap(const HeapEvent& heap) = 0;
  virtual void on_flow(Stamp end, Flow flow, std::int64_t bytes) = 0;

  virtual void on_memory(Stamp now, const Memory& reading) = 0;

  /// The JVM said that an allocation failed for good.
  virtual void on_out_of_memory(Stamp now, MemoryArea area) = 0;
  /// It is the last call.
  virtual void on_run_end(RunFacts facts) = 0;
};

/// Gives a reader a sink for each run that it meets. Any number may be open, since one file can interleave several
/// JVMs.
class RunSinks {
 public:
  virtual ~RunSinks() = default;

  virtual std::unique_ptr<EventSink> begin_run() = 0;
};

}  // namespace gcmeter::model
