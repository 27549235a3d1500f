#include <cmath>
#include <set>

#include "findings/collections.hpp"
#include "findings/growth.hpp"

namespace gcmeter::findings {
namespace {

constexpr std::size_t fewest_fifths_measured = 3;
constexpr double least_growth = 1.3;
constexpr std::int64_t least_growth_bytes = 16 * mebibyte;
constexpr double filled_share = 0.85;

/// The garbage that the last floor may hold. A concurrent collection leaves what died while it ran, and the least of
/// fewer and fewer such readings rises by chance alone.
std::int64_t garbage_in(const Growth& growth, const model::Trends& trends) {
  constexpr double chance_of_more = 0.005;
  const WallTime last = trends.after_whole.back().at;
  std::vector<std::int64_t> left;
  left.reserve(trends.after_whole.size());
  double readings = 0;
  for (const model::HeapPoint& point : trends.after_whole) {
    left.push_back(point.after - Growth::floor_from(trends.after_any, point.at, point.after));
    if (2 * (last - point.at).ns() <= growth.fifth.ns()) ++readings;
  }
  std::ranges::sort(left);
  const double quantile = std::min(1 - std::pow(chance_of_more, 1 / readings), 0.9);
  const std::int64_t seen = left.at(static_cast<std::size_t>(quantile * static_cast<double>(left.size())));
  const bool is_known = left.size() >= 2 * Growth::fifths || trends.last_surely_live_end >= last;
  // G1 does not collect a region that is 85% live.
  return is_known ? seen : std::max(seen, growth.floors.back() / 6);
}

std::optional<Found> find_live_set_growing(const Case& c) {
  const std::vector<model::HeapPoint>& all = c.trends.after_any;
  const std::vector<model::HeapPoint>& whole = c.trends.after_whole;
  if (whole.empty() || all.size() < 2 * Growth::fifths) return std::nullopt;
  const WallTime last = whole.back().at;
  const auto growth = Growth::of(all, last, whole.back().after);
  // Growth that ended long ago was the application's start.
  if (!growth || 2 * (last - all.front().at).ns() < (all.back().at - all.front().at).ns()) return std::nullopt;
  std::set<std::int64_t> fifths_measured;
  for (const model::HeapPoint& point : whole) fifths_measured.insert((last - point.at).ns() / growth->fifth.ns());
  const bool ends_settled = c.trends.last_settled_end >= last - WallTime::from_ns(growth->fifth.ns() / 2);
  if (!ends_settled && fifths_measured.size() < fewest_fifths_measured) return std::nullopt;

  // A leak stops growing when the heap is full.
  const std::size_t rises = growth->rises();
  const auto size = static_cast<double>(heap_size(c));
  const bool filled = ends_settled && size > 0 && rises >= 2 && rises < Growth::fifths &&
                      static_cast<double>(growth->floors.at(rises)) >= filled_share * size;
  if ((rises < Growth::fifths && !filled) ||
      (growth->span() < past_any_start ? 4 : 20) * growth->floors.back() < heap_size(c))
    return std::nullopt;
  Growth net = *growth;
  net.floors.back() -= garbage_in(*growth, c.trends);
  if (net.bytes() < least_growth_bytes || !net.is_at_least(least_growth)) return std::nullopt;
  return Found{
      std::string{"The least heap in use after GC rose from {from_bytes} to {to_bytes} over {over_ns}, "} +
          (filled ? "until the heap was full." : "in every fifth of that time."),
      {{"from_bytes", growth->floors.front()}, {"to_bytes", growth->floors.back()}, {"over_ns", growth->span().ns()}}};
}

}  // namespace

constinit const FindingKind live_set_growing{
    .code = "live_set_growing",
    .title = "The live set keeps growing",
    .found_when =
        "The least heap in use after GC rose by 30% and 16 MiB, beyond the garbage that collections leave. It rose in "
        "every fifth of the run, or until the heap was 85% full. This needs collections or markings of the whole heap, "
        "since young ones leave garbage behind. It must also reach a quarter of the heap, or a twentieth after ten "
        "minutes.",
    .find = find_live_set_growing,
    .remedy = "Unless the application is still loading data, this is a leak.",
    .role = FindingKind::Role::risk,
    .culprit = FindingKind::Culprit::leak,
};

}  // namespace gcmeter::findings
