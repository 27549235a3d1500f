#include "analysis/diagnose/finding_kind.hpp"
#include "analysis/diagnose/sizing.hpp"

namespace gcmeter::analysis::findings {
namespace {

std::string words_on(model::OutOfMemory::Evidence evidence, const std::string& when) {
  if (evidence == model::OutOfMemory::Evidence::logged)
    return "The JVM logged that an allocation failed" + when +
           ". It threw OutOfMemoryError, which the program may have caught.";
  if (evidence == model::OutOfMemory::Evidence::inferred)
    return "The collector's last resort made no room" + when +
           ". The JVM then throws OutOfMemoryError, which the program may have caught.";
  return "Collections made no room" + when + ". The JVM may have thrown OutOfMemoryError, or had just enough.";
}

std::optional<Found> find_failed_allocation(model::Run& run) {
  if (!run.out_of_memory) return std::nullopt;
  const model::OutOfMemory failure = *run.out_of_memory;
  const bool is_metaspace = failure.area == model::MemoryArea::metaspace;
  Found found{.evidence = words_on(failure.evidence, failure.at ? " at {at_ns}" : ""),
              .title = std::string{failure.is_sure() ? "The program ran" : "The program may have run"} +
                       (is_metaspace ? " out of Metaspace" : " out of memory"),
              .remedy = is_metaspace ? "See the finding on the limit of Metaspace." : ""};
  if (!failure.is_sure() && run.subject.runtime == model::Runtime::hotspot)
    found.evidence += " -XX:+ExitOnOutOfMemoryError would tell.";
  if (failure.at) found.facts.emplace_back("at_ns", time_in_run(run, *failure.at).ns());
  if (!is_metaspace) advise_room_for_live_set(run, found);
  if (!found.options.empty())
    found.remedy += " That is a guess, since the run never got what it asked for. If it fills too, look for a leak.";
  return found;
}

}  // namespace

constinit const FindingKind out_of_memory{
    .code = "out_of_memory",
    .title = "The program ran out of memory",
    .found_when =
        "The JVM logged a failed allocation, or its last resort made no room. [Causes](causes.md#out-of-memory) has "
        "the signs.",
    .order = 120,
    .find = find_failed_allocation,
    .remedy = "Make the heap larger, or find what fills it.",
    .remedy_on_hotspot = [](const runtimes::hotspot::Jvm& /*jvm*/) -> std::string {
      return "Raise -Xmx, or find what fills the heap with -XX:+HeapDumpOnOutOfMemoryError, which writes a file as "
             "large as the heap.";
    },
    .weight =
        [](const model::Run& run) {
          return run.out_of_memory && run.out_of_memory->is_sure() ? FindingKind::Weight::fatal
                                                                   : FindingKind::Weight::ordinary;
        },
    .culprit = FindingKind::Culprit::leak,
};

}  // namespace gcmeter::analysis::findings
