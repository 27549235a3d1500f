#include "runtimes/hotspot/sizing.hpp"

namespace gcmeter::runtimes::hotspot {
namespace {

constexpr std::int64_t fewest_pinned = 5;

std::optional<Found> find_pinned_objects(const Case& c) {
  const Count& pinned = c.trends.pinned;
  const std::int64_t all = all_pauses(c).count;
  if (pinned.count < fewest_pinned || 10 * pinned.count < all || !c.matters(pinned)) return std::nullopt;
  return Found{.evidence =
                   "In {count} of {pauses} pauses, which took {paused_ns}, G1 had to leave pinned objects where they "
                   "were. Their regions then join the old generation.",
               .facts = {{"count", pinned.count}, {"pauses", all}, {"paused_ns", pinned.paused.ns()}},
               .cost = pinned.paused,
               .remedy = remedy_for_pinning(),
               .is_shown_by = [](const model::Stop& stop) {
                 return std::ranges::any_of(stop.pauses,
                                            [](const auto& pause) { return pause.failure == model::pinned_failure; });
               }};
}

}  // namespace

constinit const FindingKind pinned_objects{
    .code = "pinned_objects",
    .title = "Native code pins objects that G1 has to move",
    .found_when =
        "In five pauses, and a tenth of all, G1 could not move objects that were pinned, and those pauses matter.",
    .cause = "Native code holds arrays in critical sections.",
    .usual_cure = "Shorten those sections.",
    .find = find_pinned_objects,
};

}  // namespace gcmeter::runtimes::hotspot
