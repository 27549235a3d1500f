#include "findings/stops.hpp"

namespace gcmeter::findings {

constinit const FindingKind root_scanning{
    .code = "root_scanning",
    .title = "Stacks of threads fill the pauses",
    .found_when = "The time for scanning stacks and other roots matters.",
    .find =
        [](const Case& c) {
          return costly_parts(c, {Part::roots}, "Scanning stacks and other roots", heavy_in(model::Work::roots));
        },
    .remedy = "Every pause scans every thread's stack. Use fewer threads, as with a bounded pool, or shallower stacks.",
    .needs = FindingKind::Needs::phases,
};

}  // namespace gcmeter::findings
