#include "findings/stops.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "core/text.hpp"
#include "model/vocabulary.hpp"

namespace gcmeter::findings {
namespace {

using namespace std::chrono_literals;

/// As in "copying (62%) and references (21%)". Empty if only `unknown` has a tenth of the time.
template <class Key>
std::string largest_of(const std::vector<model::CostRow>& rows, WallTime stopped) {
  std::vector<std::string> words;
  for (const model::CostRow& row : rows) {
    const auto share = core::ratio(row.time, stopped);
    if (share >= 0.1 && words.size() < 2 && row.name != model::word_for(Key::unknown))
      words.push_back(fmt::format("{} ({}%)", model::title_of<Key>(row), core::percent(share)));
  }
  return fmt::format("{}", fmt::join(words, " and "));
}

}  // namespace

StopTest caused_by(model::Cause cause) {
  return [cause](const model::Stop& stop) { return stop.cause == cause || stop.second_cause == cause; };
}

StopTest heavy_in(model::Work row) {
  return [row](const model::Stop& stop) {
    const WallTime own = model::time_in(stop.by_work, row);
    return own > WallTime{} && own.ns() >= stop.stopped.ns() / 4;
  };
}

std::optional<Found> costly_parts(const Case& c, std::initializer_list<Part> parts, std::string_view what,
                                  StopTest is_shown_by) {
  model::Charge charge;
  for (const Part part : parts) charge = charge + c.account.by_part[part];
  if (!c.matters(charge.excess, charge.longest)) return std::nullopt;
  Found found{.cost = charge.total, .is_shown_by = std::move(is_shown_by)};
  found.add(std::string{what} + " took {phase_ns}, {phase_share} of all stopped time.",
            {{"phase_ns", charge.total.ns()},
             {"phase_share", core::ratio(charge.total, c.stopped()).value_or(1)},
             {"stops", charge.stops}});
  add_example(c, found);
  return found;
}

const model::Stop* add_example(const Case& c, Found& found) {
  const auto stop = std::ranges::find_if(c.run.worst_stops, found.is_shown_by);
  if (stop == c.run.worst_stops.end()) return nullptr;
  found.add("The longest such stop took {longest_ns}", {{"longest_ns", stop->stopped.ns()}});
  if (stop->at) found.facts.emplace_back("at_ns", stop->at->ns());
  if (stop->trigger) found.facts.emplace_back("trigger", *stop->trigger);
  found.evidence.append(stop->at ? ", at {at_ns}" : "").append(stop->trigger ? ", after {trigger}." : ".");
  found.add("{evidence}", {{"evidence", fmt::format("{}", fmt::join(stop->evidence, " "))}});
  return &*stop;
}

void add_largest_rows(const Case& c, Found& found) {
  const model::Costs costs = c.run.costs.value_or(model::Costs{});
  if (const std::string rows = largest_of<model::Reason>(costs.by_reason, costs.stopped); !rows.empty())
    found.add("The stopped time was mostly for {reasons}.", {{"reasons", rows}});
  if (const std::string rows = largest_of<model::Work>(costs.by_work, costs.stopped); !rows.empty())
    found.add("It went to {work}.", {{"work", rows}});
}

bool is_held_by_a_cpu_limit(const model::Run& run) {
  const WorkerTime throttled = run.quota ? run.quota->throttled.value_or(WorkerTime{}) : WorkerTime{};
  const WorkerTime waited = model::gc_run_queue(run.cpu.value_or(model::Cpu{})).value_or(WorkerTime{});
  return throttled >= WorkerTime{10ms} && throttled.ns() >= waited.ns() / 4;
}

std::optional<Found> long_waits_for_a_cpu(const model::Run& run) {
  // GC threads compete with the application's own, so they have to wait twice as long as they run.
  constexpr WorkerTime least_wait{500ms};
  const model::Cpu cpu = run.cpu.value_or(model::Cpu{});
  const WorkerTime waited = model::gc_run_queue(cpu).value_or(WorkerTime{});
  const CpuTime ran = cpu.gc.value_or(CpuTime{});
  if (waited < least_wait || core::ratio(waited, ran) < 2 || core::ratio(waited, run.wall.value_or(WallTime{})) < 0.2)
    return std::nullopt;
  Found found{"They waited {waited_ns} for a CPU and ran for {ran_ns}.",
              {{"waited_ns", waited.ns()}, {"ran_ns", ran.ns()}}};
  if (!run.quota || (run.quota->throttled && !is_held_by_a_cpu_limit(run))) return found;
  const std::optional<WorkerTime> throttled = run.quota->throttled;
  found.add("The cgroup has a CPU limit of {limit_cpus}", {{"limit_cpus", run.quota->cpus}});
  if (throttled) found.facts.emplace_back("throttled_ns", throttled->ns());
  found.evidence += throttled ? ", and was throttled for {throttled_ns}." : ", which may be why.";
  return found;
}

}  // namespace gcmeter::findings
