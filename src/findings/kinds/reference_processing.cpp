#include "findings/stops.hpp"

namespace gcmeter::findings {

constinit const FindingKind reference_processing{
    .code = "reference_processing",
    .title = "References fill the pauses",
    .found_when = "The time for soft, weak, final and phantom references matters.",
    .find =
        [](const Case& c) {
          return costly_parts(c, {Part::references}, "Processing references", heavy_in(model::Work::references));
        },
    .remedy =
        "Close resources instead of leaving them to finalizers, and keep fewer soft and weak references, as in caches.",
    .needs = FindingKind::Needs::phases,
};

}  // namespace gcmeter::findings
