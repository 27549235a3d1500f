#include "findings/stops.hpp"
#include "runtimes/hotspot/sizing.hpp"

namespace gcmeter::runtimes::hotspot {
namespace {

/// The longest sum of a phase that is for deduplication. Such phases nest, so they must not be added up.
WallTime time_in_deduplication(const model::Run& run) {
  WallTime longest;
  for (const model::Phase& phase : run.phases) {
    if (phase.kind != Kind::pause || !has_words(phase.path.back(), "dedup")) continue;
    const WallTime of_a_worker = WallTime::from_ns(phase.spread ? phase.spread->mean.ns() * phase.count : 0);
    longest = std::max(longest, phase.total.value_or(of_a_worker));
  }
  return longest;
}

std::optional<Found> find_string_deduplication(const Case& c) {
  auto found = costly_parts(c, {Part::strings}, "Its table", heavy_in(model::Work::strings));
  if (!found || time_in_deduplication(c.run).ns() < found->cost.ns() / 2) return std::nullopt;
  found->options = {"-XX:-UseStringDeduplication"};
  return found;
}

}  // namespace

constinit const FindingKind string_deduplication{
    .code = "string_deduplication",
    .title = "String deduplication fills the pauses",
    .found_when = "The time for tables of strings matters, and half of it is in the phases of deduplication.",
    .cause = "Its table is walked in pauses.",
    .usual_cure = "Switch string deduplication off.",
    .find = find_string_deduplication,
    .remedy =
        "Switch it off. Equal strings then take their own room again, so watch the live set. From JDK 17, nearly all "
        "of this work is done outside the pauses.",
    .replaces = {&string_table},
    .needs = FindingKind::Needs::phases,
};

}  // namespace gcmeter::runtimes::hotspot
