#include "analysis/diagnose/finding_kind.hpp"

namespace gcmeter::analysis::findings {
namespace {

constexpr WallTime long_by_any_cause{std::chrono::seconds{1}};

std::optional<Found> find_long_stop(model::Run& run) {
  return among_explained_stops(run, [](const model::Stop& stop) {
    const bool has_no_finding = stop.cause == model::Cause::gc_work || stop.cause == model::Cause::unknown;
    return stop.stopped >= long_by_any_cause && has_no_finding && stop.findings.empty();
  });
}

}  // namespace

constinit const FindingKind long_stop{
    .code = "long_stop",
    .title = "Stops took a second or more",
    .found_when = "A stop that no other finding covers took a second.",
    .order = 200,
    .find = find_long_stop,
};

}  // namespace gcmeter::analysis::findings
