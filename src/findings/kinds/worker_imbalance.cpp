#include "findings/stops.hpp"

namespace gcmeter::findings {

constinit const FindingKind worker_imbalance{
    .code = "worker_imbalance",
    .title = "GC workers could not share their work",
    .found_when = "The time for which workers idled, while another copied or marked, matters.",
    .cause = "One worker has to follow a long chain, such as a linked list.",
    .usual_cure = "Replace that structure with an array or a tree.",
    .find =
        [](const Case& c) {
          return costly_parts(c, {Part::idle_workers}, "Waiting for other workers",
                              caused_by(model::Cause::worker_imbalance));
        },
    .remedy =
        "Only one worker can follow a long chain of objects. Replace linked lists and queues with arrays; more GC "
        "threads will not help.",
    .needs = FindingKind::Needs::phases,
};

}  // namespace gcmeter::findings
