#include "findings/finding_kind.hpp"

namespace gcmeter::findings {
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

std::optional<Found> find_failed_allocation(const Case& c) {
  const auto thread = c.run.contents ? c.run.contents->failed_thread : std::nullopt;
  if (thread && (!c.run.out_of_memory || c.run.out_of_memory->area != model::MemoryArea::metaspace)) {
    return Found{
        "The dump was written when the thread \"{thread}\" got an OutOfMemoryError, in {method}. That thread may only "
        "have been the last to ask.",
        {{"thread", thread->name}, {"method", thread->stack.empty() ? "no method" : thread->stack.front()}}};
  }
  if (!c.run.out_of_memory) return std::nullopt;
  const model::OutOfMemory failure = *c.run.out_of_memory;
  const bool is_metaspace = failure.area == model::MemoryArea::metaspace;
  Found found{.evidence = words_on(failure.evidence, failure.at ? " at {at_ns}" : ""),
              .title = std::string{failure.is_sure() ? "The program ran" : "The program may have run"} +
                       (is_metaspace ? " out of Metaspace" : " out of memory"),
              .remedy = is_metaspace ? "See the finding on the limit of Metaspace." : ""};
  if (failure.at) found.facts.emplace_back("at_ns", time_in_run(c.run, *failure.at).ns());
  return found;
}

}  // namespace

constinit const FindingKind out_of_memory{
    .code = "out_of_memory",
    .title = "The program ran out of memory",
    .found_when =
        "The JVM logged a failed allocation, or its last resort made no room. [Causes](causes.md#out-of-memory) has "
        "the signs.",
    .cause = "The live data does not fit.",
    .usual_cure = "Make the heap larger, or find what fills it.",
    .find = find_failed_allocation,
    .remedy = "Make the heap larger, or find what fills it.",
    .role = FindingKind::Role::failure,
    .culprit = FindingKind::Culprit::leak,
};

}  // namespace gcmeter::findings
