#include <array>

#include "analysis/diagnose/collections.hpp"
#include "analysis/diagnose/finding_kind.hpp"

namespace gcmeter::analysis::findings {
namespace {

bool is_of_references(std::string_view phase) {
  constexpr auto names =
      std::to_array<std::string_view>({"Reference Processing", "Ref Proc", "GC ref-proc", "weak refs processing",
                                       "SoftReference", "WeakReference", "FinalReference", "PhantomReference"});
  return std::ranges::find(names, phase) != names.end();
}

/// G1 has it on from JDK 11, and Parallel from 17.
bool has_one_thread_for_references(const model::Run& run) {
  using enum model::Collector;
  const hotspot::Jvm jvm = hotspot::jvm_of(run);
  if (jvm.collector != g1 && jvm.collector != parallel && jvm.collector != cms) return false;
  if (run.cpus == 1 || run.settings.parallel_workers == 1) return false;
  if (const auto given = hotspot::given_switch(run, "ParallelRefProcEnabled")) return !*given;
  return run.subject.options && jvm.release && (jvm.collector == cms || *jvm.release < (jvm.collector == g1 ? 11 : 17));
}

std::optional<Found> find_reference_processing(model::Run& run) {
  auto found = phase_that_fills_pauses(run, is_of_references, 1.0 / 3, "Processing references");
  if (!found || !has_one_thread_for_references(run)) return found;
  found->options = {"-XX:+ParallelRefProcEnabled"};
  found->remedy =
      "One thread does that work here, and all the workers could share it. " + std::string{reference_processing.remedy};
  return found;
}

}  // namespace

constinit const FindingKind reference_processing{
    .code = "reference_processing",
    .title = "References fill the pauses",
    .found_when =
        "Soft, weak, final and phantom references took a third of all pause time, and 100 ms. The pauses took 5% of "
        "the run, or one took 100 ms.",
    .order = 65,
    .find = find_reference_processing,
    .remedy =
        "Close resources instead of leaving them to finalizers, and keep fewer soft and weak references, as in caches.",
    .needs = FindingKind::Needs::phases,
};

}  // namespace gcmeter::analysis::findings
