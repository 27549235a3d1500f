#include "analysis/diagnose/finding_kind.hpp"
#include "analysis/diagnose/sizing.hpp"

namespace gcmeter::analysis::findings {
namespace {

std::optional<Found> find_kernel_time(model::Run& run) {
  auto found = among_explained_stops(
      run, [](const model::Stop& stop) { return stop.cause == model::Cause::kernel_time && stop.findings.empty(); });
  if (!found || run.subject.runtime != model::Runtime::hotspot) return found;
  const std::int64_t size =
      std::min(hotspot::rounded_up(heap_capacity(run)), heap_size(run) - (heap_size(run) % mebibyte));
  if (size == 0 || size > room_for_heap(run)) return found;
  if (run.settings.initial_heap < size) found->options.push_back(hotspot::size_option("-Xms", size));
  if (run.settings.pre_touch != true) found->options.emplace_back("-XX:+AlwaysPreTouch");
  found->remedy = found->options.empty()
                      ? kernel_time.remedy
                      : "Touch the heap at the start, which makes that slower, so that no pause has to. If that "
                        "does not help, check for swapping, and set transparent huge pages to madvise.";
  return found;
}

}  // namespace

constinit const FindingKind kernel_time{
    .code = "kernel_time",
    .title = "Pauses spent their time in the kernel",
    .found_when =
        "The [cause](causes.md) of long stops is time in the kernel. One such stop took 50 ms. Or such stops took 100 "
        "ms in all, one of them 20 ms, and they make up most of the longest stops.",
    .order = 150,
    .find = find_kernel_time,
    .remedy = "Check for swapping, and set transparent huge pages to madvise.",
    .remedy_on_hotspot = [](const hotspot::Jvm& /*jvm*/) -> std::string {
      return "Start the heap at its full size, with -XX:+AlwaysPreTouch. " + std::string{kernel_time.remedy};
    },
    .needs = FindingKind::Needs::cpu_of_pauses,
};

}  // namespace gcmeter::analysis::findings
