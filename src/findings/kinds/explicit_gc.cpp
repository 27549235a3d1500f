#include "findings/collections.hpp"

namespace gcmeter::findings {
namespace {

std::optional<Found> find_explicit_gc(const Case& c) {
  const model::Trends::ByMotive& these = c.trends.of(Motive::program);
  // The brief pauses of a concurrent cycle are the usual cure, so a short run must not make them look costly.
  const bool is_costly_anyhow = c.share_when_settled(these.pauses.paused) >= notable_fault_share;
  if (!c.matters(these.fulls) && !is_costly_anyhow && these.pauses.longest <= c.stop_goal()) return std::nullopt;
  Found found = collections_for(c, Motive::program, "for System.gc()");
  if (const auto& callers = c.run.samples.explicit_callers; !callers.empty())
    found.add("Most calls came from {caller}.", {{"caller", callers.front().name}});
  return found;
}

}  // namespace

constinit const FindingKind explicit_gc{
    .code = "explicit_gc",
    .title = "System.gc() stopped the application",
    .found_when =
        "The collections that the program asked for matter. Where they are concurrent cycles, their pauses must also "
        "take 300 ms.",
    .cause = "The program or a library calls `System.gc()`.",
    .usual_cure = "Remove the call, or make it a concurrent cycle.",
    .find = find_explicit_gc,
    .remedy = "Remove the call that asks for the collection.",
};

}  // namespace gcmeter::findings
