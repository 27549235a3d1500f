#include "analysis/diagnose/collections.hpp"
#include "analysis/diagnose/finding_kind.hpp"

namespace gcmeter::analysis::findings {
namespace {

std::optional<Found> find_root_scanning(model::Run& run) {
  const auto is_of_roots = [](std::string_view phase) {
    return phase == "Ext Root Scanning" || phase == "ExtRootScan";
  };
  return phase_that_fills_pauses(run, is_of_roots, 0.5, "Scanning stacks and other roots");
}

}  // namespace

constinit const FindingKind root_scanning{
    .code = "root_scanning",
    .title = "Stacks of threads fill the pauses",
    .found_when =
        "Scanning roots took half of all pause time, and 100 ms. The pauses took 5% of the run, or one took 100 ms.",
    .order = 70,
    .find = find_root_scanning,
    .remedy =
        "Every pause scans every thread's stack, and no option changes that. Use fewer threads, as with a bounded "
        "pool, or shallower stacks. Very many classes or interned strings look the same: -Xlog:gc+phases=trace tells.",
    .needs = FindingKind::Needs::phases,
};

}  // namespace gcmeter::analysis::findings
