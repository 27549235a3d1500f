#include "findings/stops.hpp"

namespace gcmeter::findings {

constinit const FindingKind class_unloading{
    .code = "class_unloading",
    .title = "Unloading classes fills the pauses",
    .found_when = "The time for unloading classes and their compiled code matters.",
    .cause = "Many classes are generated and dropped.",
    .usual_cure = "Generate fewer classes.",
    .find =
        [](const Case& c) {
          return costly_parts(c, {Part::class_unloading}, "Unloading classes", heavy_in(model::Work::class_unloading));
        },
    .remedy =
        "Generate fewer classes at run time. Scripts, templates, XML bindings and proxies make new ones each time that "
        "they are compiled, so keep the compiled form and use it again.",
    .needs = FindingKind::Needs::phases,
};

}  // namespace gcmeter::findings
