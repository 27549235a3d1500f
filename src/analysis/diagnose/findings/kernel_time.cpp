#include "analysis/diagnose/finding_kind.hpp"

namespace gcmeter::analysis::findings {

constinit const FindingKind kernel_time{
    .code = "kernel_time",
    .title = "Pauses spent their time in the kernel",
    .found_when =
        "The [cause](causes.md) of long stops is time in the kernel. One such stop took 50 ms. Or such stops took 100 "
        "ms in all, one of them 20 ms, and they make up most of the longest stops.",
    .order = 70,
    .find = [](model::Run& run) { return among_stops_caused_by(run, model::Cause::kernel_time); },
    .remedy = "Check for swapping, and set transparent huge pages to madvise.",
    .remedy_on_hotspot = [](const runtimes::hotspot::Jvm& /*jvm*/) -> std::string {
      return "Set -Xms to -Xmx and add -XX:+AlwaysPreTouch. Then check for swapping, and set transparent huge pages to "
             "madvise.";
    },
};

}  // namespace gcmeter::analysis::findings
