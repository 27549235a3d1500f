#include "analysis/diagnose/finding_kind.hpp"

namespace gcmeter::analysis::findings {

constinit const FindingKind heap_exhausted{
    .code = "heap_exhausted",
    .title = "The collector ran out of room",
    .found_when =
        "Long stops have a failure in them, such as an evacuation failure. One such stop took 50 ms. Or such stops "
        "took 100 ms in all, one of them 20 ms, and they make up most of the longest stops.",
    .order = 100,
    .find = [](model::Run& run) { return among_stops(run, &model::Stop::has_failure); },
    .remedy = "The heap ran out during a collection. Make it larger.",
    .remedy_on_hotspot = runtimes::hotspot::remedy_for_failure,
};

}  // namespace gcmeter::analysis::findings
