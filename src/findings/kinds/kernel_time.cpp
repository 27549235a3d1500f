#include "findings/stops.hpp"

namespace gcmeter::findings {

constinit const FindingKind kernel_time{
    .code = "kernel_time",
    .title = "Pauses spent their time in the kernel",
    .found_when = "The system time of pauses matters.",
    .cause = "The collector touches new pages, or the kernel compacts huge ones.",
    .usual_cure = "Touch the heap at the start, and check swap and transparent huge pages.",
    .find =
        [](const Case& c) {
          return costly_parts(c, {Part::kernel, Part::page_faults}, "The kernel", caused_by(model::Cause::kernel_time));
        },
    .remedy = "Check for swapping, and set transparent huge pages to madvise.",
    .needs = FindingKind::Needs::cpu_of_pauses,
    .comes_with_each_pause = true,
};

}  // namespace gcmeter::findings
