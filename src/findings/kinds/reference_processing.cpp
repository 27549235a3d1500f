#include <cmath>

#include "findings/collections.hpp"
#include "findings/stops.hpp"

namespace gcmeter::findings {
namespace {

/// For an input that counts references and does not time them. The other pauses show what these would have taken.
std::optional<Found> from_counts(const Case& c) {
  const Count& heavy = c.trends.many_references;
  const Count all = all_pauses(c);
  if (heavy.count == 0) return std::nullopt;
  const std::int64_t usual_ns = (all.paused - heavy.paused).ns() / std::max<std::int64_t>(all.count - heavy.count, 1);
  const WallTime cost =
      heavy.paused - WallTime::from_ns(std::min(usual_ns, heavy.paused.ns() / heavy.count) * heavy.count);
  if (!c.matters(cost, heavy.longest)) return std::nullopt;
  Found found{"{stops} pauses took {paused_ns}, and found {references} references each on average.",
              {{"stops", heavy.count},
               {"paused_ns", heavy.paused.ns()},
               {"references", std::llround(c.trends.references_found / static_cast<double>(heavy.count))}},
              cost};
  if (usual_ns > 0) found.add("The others took {usual_ns} each.", {{"usual_ns", usual_ns}});
  found.is_shown_by = [mean = heavy.paused.ns() / heavy.count](const model::Stop& stop) {
    return stop.paused().ns() >= mean / 2 && !ran_out_of_room(stop);
  };
  return found;
}

std::optional<Found> find_references(const Case& c) {
  auto found = costly_parts(c, {Part::references}, "Processing references", heavy_in(model::Work::references));
  return found ? found : from_counts(c);
}

}  // namespace

constinit const FindingKind reference_processing{
    .code = "reference_processing",
    .title = "References fill the pauses",
    .found_when =
        "The time for soft, weak, final and phantom references matters. Where a log only counts them, as OpenJ9's "
        "does, the pauses matter that found one for every 400 ns of their length.",
    .cause = "The program makes very many weak references or finalizers.",
    .usual_cure = "Process them in parallel, or make fewer.",
    .find = find_references,
    .remedy =
        "Close resources instead of leaving them to finalizers, and keep fewer soft and weak references, as in caches.",
    .needs = FindingKind::Needs::phases,
};

}  // namespace gcmeter::findings
