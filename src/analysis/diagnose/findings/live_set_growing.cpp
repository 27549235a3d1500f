#include <algorithm>
#include <array>
#include <set>

#include "analysis/diagnose/finding_kind.hpp"

namespace gcmeter::analysis::findings {
namespace {

constexpr std::size_t fifths = 5;
constexpr std::size_t fewest_fifths_measured = 3;
constexpr double least_growth = 1.3;
constexpr std::int64_t least_growth_bytes = 16 << 20;
constexpr double filled_share = 0.85;

/// A live set that does not shrink was, at that time, at most this.
std::int64_t floor_from(const std::vector<model::HeapPoint>& points, WallTime from, std::int64_t ceiling) {
  for (const model::HeapPoint& point : points) {
    if (point.at >= from) ceiling = std::min(ceiling, point.after);
  }
  return ceiling;
}

std::optional<Found> find_growth(model::Run& run) {
  const std::vector<model::HeapPoint>& all = run.trends.after_any;
  const std::vector<model::HeapPoint>& whole = run.trends.after_whole;
  if (whole.empty() || all.size() < 2 * fifths) return std::nullopt;
  const WallTime first = all.front().at;
  const WallTime last = whole.back().at;
  const std::int64_t fifth = (last - first).ns() / std::int64_t{fifths};
  if (fifth <= 0) return std::nullopt;
  std::set<std::int64_t> fifths_measured;
  for (const model::HeapPoint& point : whole) fifths_measured.insert((last - point.at).ns() / fifth);
  const bool ends_in_full = run.trends.last_full_end >= last;
  if (!ends_in_full && fifths_measured.size() < fewest_fifths_measured) return std::nullopt;

  std::array<std::int64_t, fifths> floors{};
  floors.back() = floor_from(all, last - WallTime::from_ns(fifth / 2), whole.back().after);
  for (std::size_t i = 1; i < fifths; ++i)
    floors[i - 1] = floor_from(all, first + WallTime::from_ns(fifth * static_cast<std::int64_t>(i)), floors.back());
  const std::int64_t growth = floors.back() - floors.front();
  const auto is_flat = [&](std::int64_t a, std::int64_t b) { return b - a < std::max(growth / 20, a / 50); };
  const auto rises = static_cast<std::size_t>(std::ranges::adjacent_find(floors, is_flat) - floors.begin());
  // A leak stops growing when the heap is full.
  const auto capacity = static_cast<double>(whole.back().capacity.value_or(0));
  const bool filled = ends_in_full && capacity > 0 && rises >= 2 && rises < fifths &&
                      static_cast<double>(floors.at(rises)) >= filled_share * capacity;
  if (growth < least_growth_bytes || (rises < fifths && !filled) ||
      static_cast<double>(floors.back()) < least_growth * static_cast<double>(floors.front()))
    return std::nullopt;
  return Found{
      std::string{"The least heap in use after GC rose from {from_bytes} to {to_bytes} over {over_ns}, "} +
          (filled ? "until the heap was full." : "in every fifth of that time."),
      {{"from_bytes", floors.front()}, {"to_bytes", floors.back()}, {"over_ns", fifth * std::int64_t{fifths - 1}}}};
}

}  // namespace

constinit const FindingKind live_set_growing{
    .code = "live_set_growing",
    .title = "The live set keeps growing",
    .found_when =
        "The least heap in use after GC rose by 30% and 16 MiB in all. It rose in every fifth of the run, or until the "
        "heap was 85% full. This needs collections of the whole heap, since young ones leave garbage behind.",
    .order = 10,
    .find = find_growth,
    .remedy = "Unless the application is still loading data, this is a leak.",
    .remedy_on_hotspot = [](const runtimes::hotspot::Jvm& /*jvm*/) -> std::string {
      return std::string{live_set_growing.remedy} + " Compare two runs of `jcmd PID GC.class_histogram`.";
    },
    .weight = [](const model::Run&) { return FindingKind::Weight::explains_the_others; },
};

}  // namespace gcmeter::analysis::findings
