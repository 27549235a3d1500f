#include <algorithm>

#include "findings/stops.hpp"

namespace gcmeter::findings {
namespace {

std::optional<Found> find_other_operation(const Case& c) {
  Count all;
  for (const auto& [name, stops] : c.account.operations) all = all + stops;
  if (!c.matters(all)) return std::nullopt;
  // Where only one long stop matters, it is that stop which needs a remedy.
  std::vector<std::pair<std::string, Count>> worst{c.account.operations.begin(), c.account.operations.end()};
  std::ranges::stable_sort(worst, std::greater{}, [by_cost = c.is_costly(all.paused)](const auto& each) {
    return by_cost ? each.second.paused : each.second.longest;
  });
  Found found{.is_shown_by = caused_by(model::Cause::other_operation)};
  found.add("{stops} stops that were not for GC took {stopped_ns}.",
            {{"stops", all.count}, {"stopped_ns", all.paused.ns()}});
  const auto& [name, first] = worst.front();
  found.add(name.empty() ? "The input does not name {operation_stops} of them, which took {operation_ns}."
                         : "{operation} had {operation_stops} of them, which took {operation_ns}.",
            {{"operation", name}, {"operation_stops", first.count}, {"operation_ns", first.paused.ns()}});
  // The cure of one operation leaves the others.
  found.cost = first.paused;
  if (worst.size() > 1 && !worst[1].first.empty() && (c.matters(worst[1].second) || !c.matters(first))) {
    const auto& [other_name, second] = worst[1];
    found.add("{second_operation} had {second_stops}, which took {second_ns}.",
              {{"second_operation", other_name}, {"second_stops", second.count}, {"second_ns", second.paused.ns()}});
    found.cost += second.paused;
  }
  found.beyond_cure = all.paused - found.cost;
  add_example(c, found);
  return found;
}

}  // namespace

constinit const FindingKind other_operation{
    .code = "other_operation",
    .title = "The application was stopped for something other than GC",
    .found_when = "The stops that are not for GC, such as thread dumps, matter.",
    .cause = "A tool or the program asks for thread dumps or other work at a safepoint.",
    .usual_cure = "Find what asks for it, and have it do so less often.",
    .find = find_other_operation,
    .remedy = "Find what asks for this operation.",
    .needs = FindingKind::Needs::safepoints,
};

}  // namespace gcmeter::findings
