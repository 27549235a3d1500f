#include "analysis/diagnose/finding_kind.hpp"

namespace gcmeter::analysis::findings {

constinit const FindingKind worker_imbalance{
    .code = "worker_imbalance",
    .title = "GC workers could not share their work",
    .found_when =
        "The [cause](causes.md) of long stops is work that only some workers could do. One such stop took 50 ms. Or "
        "such stops took 100 ms in all, one of them 20 ms, and they make up most of the longest stops.",
    .order = 155,
    .find = [](model::Run& run) { return among_stops_caused_by(run, model::Cause::worker_imbalance); },
    .remedy = "Only one worker can follow a long chain of objects. Replace linked lists and queues with arrays.",
    .remedy_on_hotspot = [](const runtimes::hotspot::Jvm& /*jvm*/) -> std::string {
      return "Only one worker can follow a long chain of objects. Replace linked lists and queues with arrays; more GC "
             "threads will not help.";
    },
    .needs = FindingKind::Needs::cpu_of_pauses,
};

}  // namespace gcmeter::analysis::findings
