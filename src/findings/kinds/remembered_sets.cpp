#include "findings/stops.hpp"

namespace gcmeter::findings {

constinit const FindingKind remembered_sets{
    .code = "remembered_sets",
    .title = "Pointers from old objects fill the pauses",
    .found_when = "The time for merging and scanning remembered sets and cards matters.",
    .cause = "Many old objects point to young ones.",
    .usual_cure = "Use larger regions, or change old objects less often.",
    .find =
        [](const Case& c) {
          return costly_parts(c, {Part::remembered_sets}, "Scanning remembered sets",
                              heavy_in(model::Work::remembered_sets));
        },
    .remedy =
        "Each pause scans the old objects that were written to since the last. Store new objects into large old arrays "
        "and maps less often, as by updating values in place.",
    .needs = FindingKind::Needs::phases,
};

}  // namespace gcmeter::findings
