#include "analysis/events/memory_history.hpp"

#include "findings/growth.hpp"
#include "model/sizes.hpp"
#include "model/sums.hpp"

namespace gcmeter::analysis {
namespace {

std::optional<model::UseGrowth> growth_of(model::Use use, std::int64_t first,
                                          const std::vector<model::MemoryPoint>& points) {
  std::vector<model::HeapPoint> sizes;
  for (const model::MemoryPoint& point : points) {
    if (const auto bytes = point[use]) sizes.push_back({.at = point.at, .after = *bytes});
  }
  if (sizes.empty() || sizes.back().at <= sizes.front().at || sizes.back().after - first < model::mebibyte)
    return std::nullopt;
  model::UseGrowth growth{use, sizes.back().after - first, sizes.back().at - sizes.front().at};
  growth.per_hour =
      static_cast<std::int64_t>(std::min(static_cast<double>(growth.bytes) * 3600 / growth.span.seconds(), 1e18));
  const auto floors = findings::Growth::of(sizes, sizes.back().at, sizes.back().after);
  growth.is_steady = floors && floors->rises() == findings::Growth::fifths && floors->pace({}) >= 0.5 &&
                     floors->bytes() >= growth.bytes / 3;
  return growth;
}

/// What the process could be killed for, or else the best stand-in that the reading has.
std::int64_t height_of(const model::Memory& reading) {
  return reading.container ? reading.container->held() : reading.resident.value_or(reading.direct_bytes.value_or(0));
}

}  // namespace

void MemoryHistory::add(WallTime at, model::Memory reading) {
  reading.at = at;
  // The rest of malloc would jump whenever one of these two could not be read.
  model::Memory filled = reading;
  fill(filled.direct_bytes, last_.direct_buffers);
  if (filled.is_split()) fill(filled.malloc_free, last_.malloc_free);
  last_.absorb(model::MemoryPoint::of(filled));
  points_.add(last_);
  model::MemoryPoint first = last_;
  // Freed memory is looked for only once there can be much of it.
  if (reading.is_split()) first.malloc_free = first_ ? 0 : first.malloc_free.value_or(0);
  if (first_) first.absorb(*first_);
  first_ = first;

  if (shown_ && shown_->is_split() && !reading.is_split()) return;
  const std::int64_t height = height_of(reading);
  if (!shown_ || shown_->is_split() != reading.is_split() || height > peak_) peak_ = height;
  if (shows_the_last_ || height >= peak_ - (peak_ / 50)) shown_ = std::move(reading);
}

void MemoryHistory::finish(model::Run& run, WallTime shift) {
  if (!shown_ || !first_) return;
  model::Memory& memory = run.memory.emplace(*shown_);
  memory.at = std::max(memory.at.value_or(WallTime{}) + shift, WallTime{});
  if (run.wall && last_.at > first_->at && *run.wall - shift > last_.at) {
    last_.at = *run.wall - shift;
    points_.add(last_);
  }
  std::vector<model::MemoryPoint> points = points_.take(shift);
  if (points.size() < 2) return;
  for (const model::Use use : model::all_uses) {
    if (const auto growth = growth_of(use, (*first_)[use].value_or(0), points)) memory.growth.push_back(*growth);
  }
  std::ranges::stable_sort(memory.growth, std::greater{}, &model::UseGrowth::bytes);
  (run.timeline ? *run.timeline : run.timeline.emplace()).memory = std::move(points);
}

}  // namespace gcmeter::analysis
