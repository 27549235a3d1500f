#include "analysis/events/collection_rows.hpp"

#include <algorithm>
#include <ranges>
#include <utility>

namespace gcmeter::analysis {
namespace {

constexpr std::size_t pauses_held = 8;
/// A recording gives the phases of a whole chunk after its sizes.
constexpr std::size_t cycles_held = 8192;
/// The lines of one pause are stamped this close together.
constexpr std::int64_t same_moment_ns = 5'000'000;

bool belongs_to(const model::CollectionRow& pause, std::optional<std::int64_t> gc_id, std::int64_t end) {
  return !pause.heap && pause.gc_id == gc_id && end >= pause.order - same_moment_ns &&
         end <= pause.order + pause.duration.ns() + same_moment_ns;
}

}  // namespace

std::int64_t CollectionRows::end_of(const When& when) {
  return when.end ? (clock_ = when.end->ns()) : clock_;
}

void CollectionRows::add(const model::PauseEvent& pause, const When& when) {
  if (!when.end) clock_ = (WallTime::from_ns(clock_) + pause.duration).ns();
  if (pauses_.size() == pauses_held) {
    sink_.add(run_, pauses_.front());
    pauses_.pop_front();
  }
  pauses_.push_back({.gc_id = pause.gc_id,
                     .name = pause.name,
                     .trigger = pause.trigger,
                     .failure = pause.failure,
                     .order = end_of(when) - pause.duration.ns(),
                     .start = when.stamp.plus(WallTime{} - pause.duration),
                     .duration = pause.duration,
                     .cpu = pause.cpu});
  model::CollectionRow& row = pauses_.back();
  if (early_heap_ && belongs_to(row, early_heap_->gc_id, early_heap_->end)) {
    row.heap = early_heap_->sizes;
    row.pools = early_heap_->pools;
    early_heap_.reset();
  }
}

void CollectionRows::add(const model::HeapEvent& heap, const PoolWatch::Pools& pools, const When& when) {
  settle_early_heap();
  const model::Sizes sizes{heap.before, heap.after, heap.capacity};
  for (model::CollectionRow& row : pauses_ | std::views::reverse) {
    if (!belongs_to(row, heap.gc_id, end_of(when))) continue;
    row.heap = sizes;
    row.pools = pools;
    return;
  }
  early_heap_ = {heap.gc_id, end_of(when), sizes, pools};
}

void CollectionRows::settle_early_heap() {
  const std::optional<EarlyHeap> heap = std::exchange(early_heap_, std::nullopt);
  if (!heap || !heap->gc_id) return;
  model::CollectionRow& row = cycle(*heap->gc_id).row;
  const std::int64_t before = row.heap.value_or(heap->sizes).before;
  row.heap = {before, heap->sizes.after, heap->sizes.capacity};
  row.pools = heap->pools;
}

void CollectionRows::add(const model::PhasesEvent& phases, const When& when) {
  const auto tree = phases.from_root();
  if (tree.empty() || tree[0].kind != Kind::concurrent || phases.source == model::RowSource::tables) return;
  // Among numbered cycles, a phase with no number is something that a thread did by itself.
  has_numbered_cycles_ |= phases.gc_id.has_value();
  if (!phases.gc_id && has_numbered_cycles_) return;
  // Where collections have no numbers, a cycle lasts until its first phase comes again.
  if (!phases.gc_id && cycle(unnumbered_cycle_).first_phase == tree[0].name) ++unnumbered_cycle_;
  OpenCycle& open = cycle(phases.gc_id.value_or(unnumbered_cycle_));
  model::CollectionRow& row = open.row;
  const WallTime duration = tree[0].net.value_or(WallTime{});
  const std::int64_t start = end_of(when) - duration.ns();
  const std::int64_t end = std::max(end_of(when), open.first_phase ? row.order + row.duration.ns() : INT64_MIN);
  if (!open.first_phase || start < row.order) {
    row.order = start;
    row.start = when.stamp.plus(WallTime{} - duration);
  }
  row.gc_id = phases.gc_id;
  row.duration = WallTime::from_ns(end - row.order);
  if (phases.trigger) row.trigger = phases.trigger;
  if (!open.first_phase) open.first_phase = tree[0].name;
  if (duration >= open.longest) {
    open.longest = duration;
    row.name = tree[0].name;
  }
}

CollectionRows::OpenCycle& CollectionRows::cycle(std::int64_t id) {
  if (cycles_.size() == cycles_held && !cycles_.contains(id)) settle_oldest_cycle();
  return cycles_[id];
}

void CollectionRows::settle_oldest_cycle() {
  static const std::string whole_cycle = "Concurrent Cycle";
  OpenCycle& open = cycles_.begin()->second;
  // The stamp of a phase that spans the others is rounded, and its own duration is not.
  const bool spans_it = open.longest + WallTime::from_ns(same_moment_ns / 2) >= open.row.duration;
  if (spans_it) open.row.duration = open.longest;
  if (!spans_it) open.row.name = &whole_cycle;
  if (open.first_phase) sink_.add(run_, open.row);
  cycles_.erase(cycles_.begin());
}

int CollectionRows::finish() {
  settle_early_heap();
  for (const model::CollectionRow& row : pauses_) sink_.add(run_, row);
  while (!cycles_.empty()) settle_oldest_cycle();
  sink_.end_run(run_);
  return run_;
}

}  // namespace gcmeter::analysis
