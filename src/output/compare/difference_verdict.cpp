#include "output/compare/difference_verdict.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "output/compare/values.hpp"
#include "output/text/words.hpp"

namespace gcmeter::output {
namespace {

using model::Change;

/// The gravest first. Those that are not listed follow, in the order of the table.
constexpr auto by_gravity = std::to_array<std::string_view>(
    {"out_of_memory", "stop_max", "pause_max", "full_collections", "full_collection_rate", "wall", "request_p99",
     "request_max", "request_p50", "stall_share", "stop_share", "pause_share", "gc_cpu_rate", "pause_p99"});

std::vector<const Change*> decided_changes(const model::Difference& difference) {
  std::vector<const Change*> changes;
  for (const Change& change : difference.changes) {
    if ((change.verdict == Change::Verdict::better || change.verdict == Change::Verdict::worse) &&
        !change.follows_the_load)
      changes.push_back(&change);
  }
  // A pause lies inside its stop, and one of the two says enough.
  const auto drop_twin = [&changes](std::string_view stop, std::string_view pause) {
    if (std::ranges::count(changes, stop, &Change::metric) > 0)
      std::erase_if(changes, [pause](const Change* change) { return change->metric == pause; });
  };
  drop_twin("stop_max", "pause_max");
  drop_twin("stop_share", "pause_share");
  std::ranges::stable_sort(changes, {},
                           [](const Change* change) { return std::ranges::find(by_gravity, change->metric); });
  return changes;
}

std::string clause_on(const Change& change) {
  if (change.metric == "out_of_memory")
    return change.after > 0 ? "it now runs out of memory" : "it no longer runs out of memory";
  const auto value = [&change](double number) { return number == 0 ? "none" : value_text(change.unit, number); };
  return fmt::format("{}{} {} from {} to {}", change.unit == model::Metric::Unit::count ? "" : "the ",
                     in_a_sentence(change.title), change.after < change.before ? "fell" : "rose", value(change.before),
                     value(change.after));
}

/// Empty unless both sides have requests, and no figure of those has a verdict.
std::string unchanged_requests(const model::Difference& difference) {
  const Change* p99 = difference.change_in("request_p99");
  const Change* slowest = difference.change_in("request_max");
  const auto has_moved = [](const Change& change) {
    return change.metric.starts_with("request_") && change.verdict != Change::Verdict::unclear;
  };
  if (p99 == nullptr || slowest == nullptr || std::ranges::any_of(difference.changes, has_moved)) return "";
  const auto time = [](double ns) { return value_text(model::Metric::Unit::ns, ns); };
  return fmt::format("p99 was {} and is {}, and the slowest was {} and is {}", time(p99->before), time(p99->after),
                     time(slowest->before), time(slowest->after));
}

std::string first_sentence(const model::Difference& difference) {
  constexpr std::size_t most_clauses = 3;
  const std::vector<const Change*> changes = decided_changes(difference);
  const std::string unchanged = unchanged_requests(difference);
  if (!unchanged.empty() && (changes.empty() || changes.front()->metric != "out_of_memory"))
    return fmt::format("The requests show no clear change: {}{}.", unchanged,
                       changes.empty() ? "" : ", though " + clause_on(*changes.front()));
  if (changes.empty())
    return difference.changes.empty() ? "The two sides have no figure in common." : "No change is clear.";
  const Change::Verdict way = changes.front()->verdict;
  const auto against = std::ranges::find_if(changes, [way](const Change* change) { return change->verdict != way; });
  std::vector<std::string> clauses;
  for (const Change* change : changes) {
    if (change->verdict == way && clauses.size() < most_clauses) clauses.push_back(clause_on(*change));
  }
  if (clauses.size() > 1) clauses.back().insert(0, "and ");
  return fmt::format("{}: {}{}.", way == Change::Verdict::better ? "Better" : "Worse", fmt::join(clauses, ", "),
                     against == changes.end() ? "" : ", though " + clause_on(**against));
}

std::string load_text(const model::Difference& difference, const Change& load) {
  std::string text = fmt::format("The load differs, or the program does: it allocated {} a second, and now {}.",
                                 value_text(model::Metric::Unit::bytes, load.before),
                                 value_text(model::Metric::Unit::bytes, load.after));
  const Change* cost = difference.change_in("gc_cpu_per_gib");
  if (!cost) cost = difference.change_in("pause_per_gib");
  if (!cost) return text;
  if (cost->verdict == Change::Verdict::unclear)
    return text + " For each GiB, the collector is not shown to cost more or less.";
  return text + fmt::format(" For each GiB, the collector cost {}, and now {}.", value_text(cost->unit, cost->before),
                            value_text(cost->unit, cost->after));
}

/// Empty unless the host changed, or cost a figure its verdict.
std::string host_text(const model::Difference& difference) {
  const bool has_withheld = std::ranges::any_of(difference.changes, &Change::follows_the_host);
  if (!difference.host_changed && !has_withheld) return "";
  return fmt::format(
      "The host {}: stops waited for a CPU or a disk for {:.0f}% of their time before, and {:.0f}% after.{}",
      difference.host_changed ? "changed" : "was busy", 100 * difference.before.waiting_share.value_or(0),
      100 * difference.after.waiting_share.value_or(0),
      has_withheld ? " Changes which that may explain get no verdict." : "");
}

}  // namespace

bool load_differs(const model::Difference& difference) {
  // A job that is done sooner allocates faster.
  const Change* load = difference.change_in("allocation_rate");
  return !difference.are_jobs && load != nullptr && load->verdict != Change::Verdict::unclear;
}

std::vector<std::string> verdict_of(const model::Difference& difference) {
  std::vector<std::string> verdict{first_sentence(difference)};
  if (difference.before.ran_out_of_memory && difference.after.ran_out_of_memory)
    verdict.insert(verdict.begin(), "It still runs out of memory.");
  if (load_differs(difference)) verdict.push_back(load_text(difference, *difference.change_in("allocation_rate")));
  if (std::string host = host_text(difference); !host.empty()) verdict.push_back(std::move(host));
  return verdict;
}

}  // namespace gcmeter::output
