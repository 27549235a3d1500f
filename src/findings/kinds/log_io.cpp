#include "findings/stops.hpp"

namespace gcmeter::findings {

constinit const FindingKind log_io{
    .code = "log_io",
    .title = "Pauses waited for their own log",
    .found_when =
        "The time between lines of the log that no work lies between matters. On JDK 8 it is the time by which `real` "
        "exceeds the pause.",
    .cause = "The JVM writes its log inside the pause, to a slow disk or a full pipe.",
    .usual_cure = "Log to a fast local disk, or add `-Xlog:async`.",
    .find =
        [](const Case& c) {
          return costly_parts(c, {Part::logging}, "Writing the log", caused_by(model::Cause::log_io));
        },
    .remedy = "Write the log to a fast local disk, and not to a pipe or a busy volume.",
};

}  // namespace gcmeter::findings
