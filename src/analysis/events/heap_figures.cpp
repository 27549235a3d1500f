#include "analysis/events/heap_figures.hpp"

#include <algorithm>
#include <cmath>

namespace gcmeter::analysis {

void HeapFigures::settle_collection() {
  if (!collection_) return;
  const std::int64_t after = collection_->after;
  heap_.after_min = heap_.collections++ == 0 ? after : std::min(heap_.after_min, after);
  heap_.after_max = std::max(heap_.after_max, after);
  heap_.after_last = after;
  after_sum_ += static_cast<double>(after);
  collection_.reset();
}

std::optional<std::int64_t> HeapFigures::add(const model::HeapEvent& heap, std::optional<WallTime> at) {
  heap_.capacity = std::max(heap_.capacity, heap.capacity);
  if (heap.collects) {
    if (collection_ && (!heap.gc_id || collection_->gc_id != heap.gc_id)) settle_collection();
    collection_ = heap;
  }
  const auto reclaimed = std::exchange(pending_reclaimed_, std::nullopt);
  const auto promoted = std::exchange(pending_promoted_, std::nullopt);
  last_began_span_ = !last_ || !last_->at || !at;
  std::optional<std::int64_t> allocated;
  if (last_ && last_->at && at) {
    allocated = std::max<std::int64_t>(
        0, reclaimed ? std::llround(std::min(*reclaimed, 1e18)) + heap.after - last_->used : heap.before - last_->used);
    span_ += *at - *last_->at;
    grown_ += static_cast<double>(std::max<std::int64_t>(0, heap.before - last_->used));
    net_growth_ += static_cast<double>(heap.after - last_->used);
    if (promoted) promoted_ = promoted_.value_or(0) + *promoted;
    if (reclaimed) reclaimed_ = reclaimed_.value_or(0) + *reclaimed;
  }
  last_ = {heap.after, at};
  return allocated;
}

void HeapFigures::add(model::Flow flow, std::int64_t bytes) {
  if (flow == model::Flow::reclaimed) {
    pending_reclaimed_ = pending_reclaimed_.value_or(0) + static_cast<double>(bytes);
  } else if (flow == model::Flow::promoted_by_next) {
    pending_promoted_ = pending_promoted_.value_or(0) + static_cast<double>(bytes);
  } else if (!last_began_span_) {
    promoted_ = promoted_.value_or(0) + static_cast<double>(bytes);
  }
}

std::optional<model::Heap> HeapFigures::finish(bool spans_concurrent_work) {
  settle_collection();
  if (heap_.collections == 0) return std::nullopt;
  heap_.after_mean = std::llround(after_sum_ / static_cast<double>(heap_.collections));
  const auto rate = [&](std::optional<double> bytes) -> std::optional<std::int64_t> {
    if (!bytes || span_ < WallTime{std::chrono::milliseconds{10}}) return std::nullopt;
    return std::llround(std::clamp(*bytes / span_.seconds(), 0.0, 1e18));
  };
  std::optional<double> allocated;
  if (reclaimed_) {
    allocated = *reclaimed_ + net_growth_;
  } else if (!spans_concurrent_work) {
    allocated = grown_;
  }
  heap_.allocation_rate = rate(allocated);
  if (allocated && heap_.allocation_rate) heap_.allocated = std::llround(std::clamp(*allocated, 0.0, 1e18));
  heap_.promotion_rate = rate(promoted_);
  return heap_;
}

}  // namespace gcmeter::analysis
