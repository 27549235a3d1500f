#include "analysis/account/account.hpp"

#include <algorithm>
#include <utility>

#include "analysis/account/shares.hpp"
#include "findings/stops.hpp"
#include "model/vocabulary.hpp"

namespace gcmeter::analysis {
namespace {

using model::Part;
using model::Reason;

/// With pauses missing from the input, a stop that has none may have lost its own.
bool may_lack_pauses(const model::Run& run) {
  return !run.pauses || run.pauses->bound_of_totals() == model::Bound::lower;
}

model::StopTimes times_in_run(const model::Stop& stop, const model::Run& run) {
  model::StopTimes times = stop.times.value_or(model::StopTimes{});
  if (!stop.operation && may_lack_pauses(run))
    times.by_reason[Reason::unknown] += std::exchange(times.by_reason[Reason::not_gc], WallTime{});
  return times;
}

WallTime total_of(const model::Account& account) {
  return std::reduce(account.by_reason.values.begin(), account.by_reason.values.end());
}

void charge_waiting(model::Account& account, const model::StopTimes& times, const model::Each<Part>& parts) {
  const WallTime waiting = parts[Part::starved] + parts[Part::page_faults];
  if (waiting == WallTime{}) return;
  const auto& reasons = times.by_reason.values;
  model::Charge& charge = account.waiting[static_cast<Reason>(std::ranges::max_element(reasons) - reasons.begin())];
  // Other work that competes for the CPUs seldom leaves a thread less than a quarter of one. From a fast disk, a page
  // costs as much in the kernel as in waiting.
  const WallTime lost = waiting + std::min(parts[Part::kernel], waiting + waiting);
  const bool stood_still = 4 * real_ns(lost) >= 3 * real_ns(times.counted);
  charge = charge + (stood_still ? model::Charge{waiting, lost, 1, times.stopped} : model::Charge{waiting});
}

/// Counters have sums and no single stops, and a log may lack some of those that they counted.
void charge_the_rest(model::Account& account, const model::Run& run) {
  const model::Safepoints sums = run.safepoints.value_or(model::Safepoints{});
  const WallTime paused = run.pauses ? run.pauses->total.value_or(WallTime{}) : WallTime{};
  const WallTime rest = std::max(sums.stopped.value_or(WallTime{}), paused) - total_of(account);
  if (rest <= WallTime{}) return;
  model::Charge& reaching = account.by_part[Part::reaching];
  const WallTime reach = std::clamp(sums.reach.value_or(WallTime{}) - reaching.total, WallTime{}, rest);
  // One of the safepoints took at least the mean.
  const auto count = static_cast<double>(std::max<std::int64_t>(sums.count, 1));
  const WallTime excess = wall_time(real_ns(reach) - (count * ordinary_ns(Part::reaching)));
  reaching = reaching + model::Charge{reach, excess, 0, wall_time(real_ns(reach) / count)};
  account.by_part[Part::unknown].total += rest - reach;
  account.by_reason[Reason::unknown] += rest;
}

}  // namespace

void charge(model::Account& account, const model::StopTimes& times, const Split& split, std::string_view operation,
            WallTime long_stop) {
  for (const Reason reason : model::Each<Reason>::keys) account.by_reason[reason] += times.by_reason[reason];
  const model::Each<Part> counted = share_out(times.counted, split);
  // A lack of CPU stretches a stop, and must not make its other parts look ordinary.
  const double running = real_ns(times.stopped) - split[Part::starved] - split[Part::throttled];
  for (const Part part : Split::keys) {
    if (counted[part] == WallTime{}) continue;
    model::Charge& total = account.by_part[part];
    total.total += counted[part];
    const double whole = part == Part::starved ? real_ns(times.stopped) : running;
    const WallTime excess = std::min(wall_time(split[part] - ordinary_ns(part, whole)), counted[part]);
    if (excess == WallTime{}) continue;
    const bool is_most = 2 * split[part] >= real_ns(times.stopped);
    total = total + model::Charge{{}, excess, 1, is_most ? times.stopped : excess};
  }
  charge_waiting(account, times, counted);
  if (times.stopped > long_stop) account.long_stops.add(times.counted);
  if (const WallTime other = times.by_reason[Reason::not_gc]; other > WallTime{}) {
    auto known = account.operations.find(operation);
    if (known == account.operations.end()) known = account.operations.try_emplace(std::string{operation}).first;
    // A stop that was only slow to begin would have been so for any operation.
    known->second = known->second + findings::Count{1, other, std::min(other, times.stopped - times.reach)};
  }
}

Split split_of(const model::Stop& stop, const model::Run& run) {
  Split split = split_stop(times_in_run(stop, run), stop.scheduling ? &*stop.scheduling : nullptr);
  // No sample may follow a JVM's last stop, least of all where gcmeter shares its CPU limit.
  if (!stop.scheduling && findings::is_held_by_a_cpu_limit(run))
    split[Part::throttled] += std::exchange(split[Part::starved], 0);
  return split;
}

void close_account(model::Account& account, const model::Run& run, WallTime long_stop) {
  // The stops that streamed by were charged before the sums of the run were known.
  if (findings::is_held_by_a_cpu_limit(run)) {
    model::Charge& throttled = account.by_part[Part::throttled];
    throttled = throttled + std::exchange(account.by_part[Part::starved], {});
  }
  if (const auto unnamed =
          may_lack_pauses(run) ? account.operations.extract("") : decltype(account.operations)::node_type{}) {
    account.by_reason[Reason::not_gc] = account.by_reason[Reason::not_gc] - unnamed.mapped().paused;
    account.by_reason[Reason::unknown] += unnamed.mapped().paused;
  }
  for (const model::Stop& stop : run.worst_stops) {
    if (stop.times)
      charge(account, times_in_run(stop, run), split_of(stop, run), stop.operation.value_or(""), long_stop);
  }
  charge_the_rest(account, run);
}

std::optional<model::Costs> costs_of(const model::Account& account, const model::Run& run) {
  if (!(run.pauses && run.pauses->total) && !has_stopped_time(run)) return std::nullopt;
  model::Each<model::Work> by_work;
  for (const Part part : Split::keys) by_work[row_of(part)] += account.by_part[part].total;
  return model::Costs{total_of(account), model::rows_of(account.by_reason), model::rows_of(by_work)};
}

std::vector<model::CostRow> rows_of(const Split& split, WallTime stopped) {
  model::Each<model::Work, double> rows;
  for (const Part part : Split::keys) rows[row_of(part)] += split[part];
  return model::rows_of(share_out(stopped, rows));
}

}  // namespace gcmeter::analysis
