#include "analysis/live/live_run.hpp"

#include "analysis/live/sample_history.hpp"
#include "runtimes/counters.hpp"
#include "runtimes/runtime.hpp"

namespace gcmeter::analysis {
namespace {

const model::NoteKind counters_only_note{
    "counters_only",
    "The input is a file of counters, which has only sums. Give a log or a recording too.",
    "Counters hold only sums. Single pauses and phases need a log or a recording.",
    {.is_answered_by = [](const model::Run& run) { return model::has_workers(run) || model::has_single_pauses(run); }}};

}  // namespace

model::Run counters_run(const model::Counters& counters) {
  // Hosts of the library write the format of a JVM.
  const model::Observation saved{.identity = {.jvm = true}, .counters = counters};
  model::Run run = runtimes::begin_run_of(saved);
  runtimes::runtime_of(saved).read_counters(saved, run);
  run.warnings.push_back(counters_only_note());
  return run;
}

model::MeasuredRun live_run(const model::Observation& observation, std::span<const model::GroupRule> rules) {
  model::MeasuredRun run{{
      .subject = {.runtime = model::Runtime::native,
                  .pid = observation.identity.pid,
                  .name = runtimes::name_of(observation),
                  .arguments = observation.identity.arguments},
      .sources = {{model::SourceKind::proc}},
      .start_time = observation.start_time,
      .wall = observation.wall,
      .cpus = observation.identity.cpus,
      .peak_rss_bytes = observation.peak_rss_bytes,
      .paging = observation.paging,
      .quota = observation.quota,
  }};
  run.evidence.has_its_start = !observation.counters_before;
  run.settings.memory =
      std::min(observation.machine_bytes,
               observation.memory_limit_bytes ? observation.memory_limit_bytes : observation.machine_bytes);
  run.settings.memory_limit = observation.memory_limit_bytes;
  runtimes::runtime_of(observation).measure(observation, rules, run);
  add_history(observation, run);
  return run;
}

}  // namespace gcmeter::analysis
