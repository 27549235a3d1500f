#include "analysis/diagnose/causes.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "analysis/account/account.hpp"
#include "analysis/account/shares.hpp"
#include "analysis/diagnose/evidence.hpp"
#include "model/sums.hpp"
#include "model/vocabulary.hpp"
#include "runtimes/runtime.hpp"

namespace gcmeter::analysis {
namespace {

using model::Cause;
using model::Part;

/// A second cause is named from this share of the stop.
constexpr double least_second_share = 0.3;

/// So much of any part is no cause, even of a stop that has little else.
constexpr double ordinary_part_ns = 1e6;

struct Candidate {
  Cause cause;
  double ns;
};

/// The causes with the time that each has of the stop, largest first. What is ordinary of a part counts as
/// ordinary work.
std::array<Candidate, 9> candidates_for(const Split& split, const model::Stop& stop) {
  const auto beyond_ordinary = [](double ns) { return std::max(ns - ordinary_part_ns, 0.0); };
  const auto of = [&](Part part) { return beyond_ordinary(split[part]); };
  // While the other workers idle, the time of the one that has the work is part of the same fault.
  const auto workers = static_cast<double>(std::max<std::int64_t>(stop.times ? stop.times->workers : 0, 2));
  const double on_one_worker = split[Part::idle_workers] * workers / (workers - 1);
  auto all = std::to_array<Candidate>({
      {Cause::gc_work, 0},
      {Cause::other_operation, split[Part::operation]},
      {Cause::unknown, stop.pauses.empty() ? split[Part::unknown] : of(Part::unknown)},
      {Cause::time_to_safepoint, of(Part::reaching)},
      {Cause::cpu_starved, of(Part::starved)},
      {Cause::cpu_throttled, of(Part::throttled)},
      {Cause::log_io, of(Part::logging)},
      {Cause::kernel_time, beyond_ordinary(split[Part::kernel] + split[Part::page_faults])},
      {Cause::worker_imbalance, beyond_ordinary(on_one_worker - ordinary_ns(Part::idle_workers))},
  });
  double work = real_ns(stop.stopped);
  for (const Candidate& each : all) work -= each.ns;
  all.front().ns = stop.pauses.empty() ? -1 : work;
  std::ranges::stable_sort(all, std::greater{}, &Candidate::ns);
  return all;
}

/// The row that has most of the collector's own work, if one has much of it.
model::Work main_work(const model::StopTimes& times) {
  const auto* const most = std::ranges::max_element(times.by_phase.values);
  return real_ns(*most) > 0.4 * real_ns(times.paused) ? static_cast<model::Work>(most - times.by_phase.values.begin())
                                                      : model::Work::unknown;
}

std::string remedy_for(Cause cause, const model::Stop& stop, const findings::Case& c) {
  const runtimes::Runtime& runtime = runtimes::runtime_of(c.run.subject.runtime);
  if (cause == Cause::unknown)
    return runtime.what_to_record(c.run, stop.scheduling.has_value(), stop.reach.has_value());
  if (cause == Cause::gc_work) {
    return runtime.remedy_for_work(c, *std::ranges::max_element(stop.pauses, {}, &model::Stop::Pause::duration),
                                   main_work(stop.times.value_or(model::StopTimes{})));
  }
  // Each other cause has a finding of its name.
  const findings::FindingKind* kind =
      *std::ranges::find(findings::general_kinds(), model::word_for(cause), &findings::FindingKind::code);
  findings::Found found{
      .facts = {{"operation", stop.operation.value_or("")}}, .remedy = std::string{kind->remedy}, .kind = kind};
  runtime.advise(c, found);
  return found.options.empty() ? found.remedy
                               : fmt::format("{} To try that, add {}.", found.remedy, fmt::join(found.options, " "));
}

std::optional<std::string> trigger_of(const model::Stop& stop) {
  std::vector<std::string> words;
  for (const model::Stop::Pause& pause : stop.pauses) {
    for (const auto& word : {pause.trigger, pause.failure}) {
      if (word) append_new(words, {*word});
    }
  }
  return words.empty() ? std::nullopt : std::optional{fmt::format("{}", fmt::join(words, ", "))};
}

}  // namespace

model::Stop explained(model::Stop stop, const findings::Case& c) {
  const Split split = split_of(stop, c.run);
  const auto candidates = candidates_for(split, stop);
  const Cause cause = candidates[0].cause;
  stop.cause = cause;
  stop.trigger = trigger_of(stop);
  stop.by_work = rows_of(split, stop.stopped);
  stop.evidence = evidence_for(cause, stop, split, c.run);
  std::string remedy = remedy_for(cause, stop, c);

  const auto* const second = std::ranges::find_if(candidates.begin() + 1, candidates.end(), [](const Candidate& each) {
    return each.cause != Cause::gc_work && each.cause != Cause::unknown;
  });
  if (second->ns > least_second_share * real_ns(stop.stopped)) {
    stop.second_cause = second->cause;
    append_new(stop.evidence, evidence_for(second->cause, stop, split, c.run));
  }
  // A lack of CPU, or of data, is no reason to keep quiet about a stop that need not have happened.
  if (cause == Cause::unknown || cause == Cause::cpu_starved || cause == Cause::cpu_throttled) {
    if (stop.has_failure()) remedy += ' ' + remedy_for(Cause::gc_work, stop, c);
    if (stop.operation && split[Part::operation] > 0) remedy += ' ' + remedy_for(Cause::other_operation, stop, c);
  }
  stop.remedy = std::move(remedy);
  stop.times.reset();
  return stop;
}

}  // namespace gcmeter::analysis
