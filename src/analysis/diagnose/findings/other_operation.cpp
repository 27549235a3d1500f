#include "analysis/diagnose/finding_kind.hpp"

namespace gcmeter::analysis::findings {

constinit const FindingKind other_operation{
    .code = "other_operation",
    .title = "The application was stopped for something other than GC",
    .found_when =
        "The [cause](causes.md) of long stops is an operation that is not GC, such as a thread dump. One such stop "
        "took 50 ms. Or such stops took 100 ms in all, one of them 20 ms, and they make up most of the longest stops.",
    .order = 160,
    .find = [](model::Run& run) { return among_stops_caused_by(run, model::Cause::other_operation); },
    .remedy = "Find what asks for this operation.",
    .needs = FindingKind::Needs::safepoints,
};

}  // namespace gcmeter::analysis::findings
