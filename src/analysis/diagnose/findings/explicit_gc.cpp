#include "analysis/diagnose/finding_kind.hpp"

namespace gcmeter::analysis::findings {

constinit const FindingKind explicit_gc{
    .code = "explicit_gc",
    .title = "System.gc() stopped the application",
    .found_when =
        "Long stops are for `System.gc()`. One such stop took 50 ms. Or such stops took 100 ms in all, one of them 20 "
        "ms, and they make up most of the longest stops.",
    .order = 110,
    .find =
        [](model::Run& run) {
          return among_stops(run, [&run](const model::Stop& stop) { return was_asked_for(run, stop); });
        },
    .remedy = "Remove the call that asks for the collection.",
    .remedy_on_hotspot = runtimes::hotspot::remedy_for_explicit_gc,
};

}  // namespace gcmeter::analysis::findings
