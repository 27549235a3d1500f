#include "analysis/diagnose/collections.hpp"
#include "analysis/diagnose/finding_kind.hpp"

namespace gcmeter::analysis::findings {
namespace {

constexpr std::int64_t fewest_asked_for = 5;
constexpr WallTime least_in_cycles{std::chrono::milliseconds{500}};

std::optional<Found> find_explicit_gc(model::Run& run) {
  const auto is_asked_for = [&run](const model::Stop& stop) { return was_asked_for(run, stop); };
  if (run.subject.runtime != model::Runtime::hotspot) return among_stops(run, is_asked_for);
  const model::Trends::ByMotive& these = run.trends.of(Motive::program);
  const bool by_fulls = these.fulls.count > 0 && (among_stops(run, is_asked_for) ||
                                                  (these.fulls.count >= fewest_asked_for && matters(run, these.fulls)));
  const bool by_cycles = these.pauses.paused >= least_in_cycles && share_of_run(run, these.pauses.paused) >= 0.1;
  if ((!by_fulls && !by_cycles) || has_finding(run, direct_memory)) return std::nullopt;

  Found found = collections_for(run, Motive::program, "for System.gc()");
  if (has_finding(run, heap_inspection)) found.cost = std::max(found.cost - time_in_dumps(run), WallTime{});
  found.remedy = "Remove the call of System.gc().";
  if (const auto& callers = run.explicit_callers; !callers.empty()) {
    found.add("Most calls came from {caller}.", {{"caller", callers.front().name}});
  } else if (run.trends.counted_phantoms == 0) {
    found.remedy +=
        " If it is not yours, the JDK makes it when direct buffers reach -XX:MaxDirectMemorySize, and RMI every "
        "hour. From JDK 17, a recording names the caller.";
  }
  const bool can_run_beside = model::traits_of(run.subject.collector).has_concurrent_cycles ||
                              run.subject.collector == model::Collector::shenandoah;
  if (by_fulls && can_run_beside && hotspot::given_switch(run, "ExplicitGCInvokesConcurrent") != true) {
    found.options = {"-XX:+ExplicitGCInvokesConcurrent"};
    found.remedy += " Or have it start a concurrent cycle, which does not compact the heap.";
  }
  return found;
}

}  // namespace

constinit const FindingKind explicit_gc{
    .code = "explicit_gc",
    .title = "System.gc() stopped the application",
    .found_when =
        "Full collections for `System.gc()` took 50 ms each or 100 ms in all, or five of them mattered. Where that "
        "call starts a concurrent cycle, its pauses must take half a second and a tenth of the run.",
    .order = 105,
    .find = find_explicit_gc,
    .remedy = "Remove the call that asks for the collection.",
};

}  // namespace gcmeter::analysis::findings
