#include "analysis/diagnose/collections.hpp"
#include "analysis/diagnose/finding_kind.hpp"

namespace gcmeter::analysis::findings {
namespace {

constexpr std::int64_t fewest_slow_writes = 5;
constexpr int first_release_with_async = 17;

std::optional<Found> find_log_io(model::Run& run) {
  auto found = among_stops_caused_by(run, model::Cause::log_io);
  const Count& waits = run.trends.held_up_by_logging;
  if (waits.count >= fewest_slow_writes && waits.paused >= worth_a_finding + worth_a_finding &&
      4 * waits.paused.ns() >= all_pauses(run).paused.ns()) {
    found = {.evidence =
                 "{count} pauses waited {waited_ns} between lines of the log that no work lies between, and the "
                 "longest {longest_ns}.",
             .facts = {{"count", waits.count}, {"waited_ns", waits.paused.ns()}, {"longest_ns", waits.longest.ns()}},
             .cost = waits.paused,
             .is_shown_by = [](const model::Stop& stop) { return stop.cause == model::Cause::log_io; }};
  }
  const bool is_async = run.subject.options && std::ranges::count(*run.subject.options, "-Xlog:async") > 0;
  if (!found || is_async || hotspot::jvm_of(run).release < first_release_with_async) return found;
  found->options = {"-Xlog:async"};
  found->remedy =
      "Have another thread write the log. It drops lines when it falls far behind. " + std::string{log_io.remedy};
  return found;
}

}  // namespace

constinit const FindingKind log_io{
    .code = "log_io",
    .title = "Pauses waited for their own log",
    .found_when =
        "The [cause](causes.md) of long stops is the time between lines of the log. Or five pauses each waited 10 ms "
        "so, for 100 ms in all and a quarter of the pause time.",
    .order = 145,
    .find = find_log_io,
    .remedy = "Write the log to a fast local disk, and not to a pipe or a busy volume.",
};

}  // namespace gcmeter::analysis::findings
