#include <algorithm>
#include <utility>

#include "runtimes/hotspot/advice.hpp"
#include "runtimes/hotspot/hotspot.hpp"

namespace gcmeter::runtimes::hotspot {
namespace {

/// Unified logs give sizes in these, and G1 needs a whole free region, which is no smaller.
constexpr std::int64_t size_resolution = 1 << 20;
/// Without safepoints in the input, collections this close are taken to be in one.
constexpr WallTime within_one_safepoint{std::chrono::milliseconds{10}};
constexpr double nearly_full = 0.85;
constexpr std::int64_t fewest_failed_cycles = 2;
// The defaults of Parallel's GCTimeLimit and GCHeapFreeLimit, and how many collections in a row must break them.
constexpr double time_limit = 0.98;
constexpr double free_limit = 0.02;
constexpr std::int64_t fewest_overloads = 5;

/// From then on Serial makes a single full collection as its last resort.
constexpr int first_release_with_one_full = 23;
/// Up to it, a failed cycle of Shenandoah's that frees nothing goes on as a full collection, which is its last resort.
constexpr int last_release_with_one_failed_cycle = 21;
constexpr std::size_t longest_chain = 8;

bool is_full_for_the_heap(const model::PauseEvent& pause) {
  return pause.is_full && (pause.trigger == nullptr || is_for_the_heap(*pause.trigger));
}

/// Up to JDK 21, Parallel calls only its last resort an allocation failure.
bool is_ordinary_full(const model::PauseEvent& pause) {
  return pause.trigger != nullptr && *pause.trigger == "Ergonomics";
}

/// Finds the first sign that a JVM threw OutOfMemoryError. Only ZGC and Metaspace log that, so for the others it is
/// inferred from the collections that they make as a last resort. docs/reference/causes.md has the rules.
class Exhaustion : public MemoryWatch {
 public:
  void add(const model::PauseEvent& pause, std::optional<WallTime> end) override;
  void add(const model::HeapEvent& heap) override;
  void add_safepoint(WallTime stopped) override;
  std::optional<model::OutOfMemory> first_sign(const model::Run& run) const override;

 private:
  using Evidence = model::OutOfMemory::Evidence;
  using Sign = std::optional<model::OutOfMemory>;
  struct Pause {
    model::PauseEvent event;
    std::optional<WallTime> end;
    std::optional<WallTime> since_last;  ///< From the end of the pause before it.
  };
  /// Fruitless collections in a row. If most of the heap is then freed, the program has dropped its data.
  struct Streak {
    std::int64_t length = 0;
    Sign sign;
  };

  void note(Sign& sign, Evidence evidence) const;
  void look_for_second_full(const Pause& pause, const model::HeapEvent& heap);
  void extend(Streak& streak, bool is_fruitless, std::int64_t fewest, const model::HeapEvent& heap) const;

  std::optional<Pause> pause_;  ///< Until its sizes have come.
  std::optional<WallTime> last_end_;
  std::vector<model::PauseEvent> chain_;  ///< The latest pauses since the last safepoint.
  std::int64_t close_in_a_row_ = 0;
  Sign in_this_safepoint_;
  WallTime paused_for_it_;
  bool has_safepoints_ = false;

  Sign two_in_a_safepoint_;
  Sign two_in_a_row_;
  Sign two_in_a_row_on_g1_;
  Sign full_while_half_empty_;
  Sign request_too_large_;
  Sign dropped_after_a_failed_cycle_;
  Streak failed_cycles_;
  Streak overloads_;
};

void Exhaustion::add(const model::PauseEvent& pause, std::optional<WallTime> end) {
  const auto gap = last_end_ && end ? std::optional{*end - pause.duration - *last_end_} : std::nullopt;
  if (chain_.size() == longest_chain) chain_.erase(chain_.begin());
  close_in_a_row_ = gap > within_one_safepoint ? 0 : close_in_a_row_ + 1;
  chain_.push_back(pause);
  pause_ = {pause, end, gap};
  last_end_ = end;
}

void Exhaustion::add_safepoint(WallTime stopped) {
  if (stopped >= paused_for_it_) two_in_a_safepoint_ = stronger(two_in_a_safepoint_, in_this_safepoint_);
  in_this_safepoint_.reset();
  chain_.clear();
  has_safepoints_ = true;
}

void Exhaustion::note(Sign& sign, Evidence evidence) const {
  if (!sign || evidence < sign->evidence) sign = {model::MemoryArea::heap, evidence, last_end_};
}

void Exhaustion::look_for_second_full(const Pause& pause, const model::HeapEvent& heap) {
  if (chain_.size() < 2 || !is_full_for_the_heap(pause.event) || is_ordinary_full(pause.event)) return;
  // A log with no triggers hides calls of System.gc(), so there only a heap that stays full is a sign.
  if (pause.event.trigger == nullptr && 2 * heap.after < heap.capacity) return;
  const auto earlier = std::span{chain_}.first(chain_.size() - 1);
  const auto first = std::ranges::find_if(earlier.rbegin(), earlier.rend(), is_full_for_the_heap);
  const bool freed_nothing = heap.before - heap.after <= size_resolution;
  if (first == earlier.rend()) {
    if (freed_nothing && close_in_a_row_ > 0 && heap.capacity > 2 * heap.before && earlier.back().failure == nullptr)
      note(full_while_half_empty_, Evidence::possible);
    return;
  }
  // What little the last resort freed by clearing soft references may or may not have been enough.
  note(in_this_safepoint_, freed_nothing ? Evidence::inferred : Evidence::possible);
  paused_for_it_ = first->duration + pause.event.duration;
  if (!freed_nothing) return;
  if (first - earlier.rbegin() < close_in_a_row_)
    note(two_in_a_row_, is_ordinary_full(*first) ? Evidence::inferred : Evidence::possible);
  // G1 tries a young collection first in each safepoint.
  if (first == earlier.rbegin()) note(two_in_a_row_on_g1_, Evidence::inferred);
}

void Exhaustion::extend(Streak& streak, bool is_fruitless, std::int64_t fewest, const model::HeapEvent& heap) const {
  if (streak.length >= fewest && heap.after < heap.before / 2) note(streak.sign, Evidence::inferred);
  streak.length = is_fruitless ? streak.length + 1 : 0;
  if (streak.length >= fewest) note(streak.sign, Evidence::possible);
}

void Exhaustion::add(const model::HeapEvent& heap) {
  if (!heap.collects) return;
  const std::optional<Pause> pause = std::exchange(pause_, std::nullopt);
  if (!pause || (heap.gc_id && pause->event.gc_id && heap.gc_id != pause->event.gc_id)) return;
  const std::int64_t freed = heap.before - heap.after;
  const auto capacity = static_cast<double>(heap.capacity.value_or(0));
  if (freed <= std::max(size_resolution, heap.before / 4)) look_for_second_full(*pause, heap);
  if (heap.capacity && pause->event.failed_request > *heap.capacity - heap.after + size_resolution)
    note(request_too_large_, Evidence::inferred);

  if (failed_cycles_.length > 0 && heap.after < heap.before / 2)
    note(dropped_after_a_failed_cycle_, Evidence::possible);
  extend(failed_cycles_,
         pause->event.failure != nullptr && freed <= size_resolution &&
             static_cast<double>(heap.after) >= nearly_full * capacity,
         fewest_failed_cycles, heap);
  extend(overloads_,
         is_full_for_the_heap(pause->event) && pause->since_last &&
             static_cast<double>(freed) < free_limit * capacity &&
             core::ratio(pause->event.duration, pause->event.duration + *pause->since_last) > time_limit,
         fewest_overloads, heap);
}

std::optional<model::OutOfMemory> Exhaustion::first_sign(const model::Run& run) const {
  using enum model::Collector;
  const Jvm jvm = jvm_of(run);
  Sign best;
  const auto weigh = [&best](const Sign& sign) { best = stronger(best, sign); };
  if (jvm.collector == shenandoah) {
    weigh(request_too_large_);
    weigh(failed_cycles_.sign);
    if (jvm.release <= last_release_with_one_failed_cycle) weigh(dropped_after_a_failed_cycle_);
  } else if (has_safepoints_) {
    weigh(two_in_a_safepoint_);
  } else {
    weigh(jvm.collector == g1 ? two_in_a_row_on_g1_ : two_in_a_row_);
  }
  if (jvm.collector == serial && jvm.release >= first_release_with_one_full) weigh(full_while_half_empty_);
  // Parallel clears soft references before it gives up, which frees as much as a program does that drops its data.
  if (jvm.collector == parallel && overloads_.sign)
    weigh(model::OutOfMemory{model::MemoryArea::heap, Evidence::possible, overloads_.sign->at});
  return best;
}

}  // namespace

std::unique_ptr<MemoryWatch> HotSpot::watch_memory() const {
  return std::make_unique<Exhaustion>();
}

}  // namespace gcmeter::runtimes::hotspot
