#include <algorithm>

#include "findings/stops.hpp"

namespace gcmeter::findings {
namespace {

std::optional<Found> find_other_operation(const Case& c) {
  Count all;
  for (const auto& [name, stops] : c.account.operations) all = all + stops;
  if (!c.matters(all)) return std::nullopt;
  // Where only one long stop matters, it is that stop which needs a remedy.
  const auto weight = [by_cost = c.is_costly(all.paused)](const auto& each) {
    return by_cost ? each.second.paused : each.second.longest;
  };
  const auto& [name, worst] = *std::ranges::max_element(c.account.operations, {}, weight);
  Found found{.cost = all.paused, .is_shown_by = caused_by(model::Cause::other_operation)};
  found.add("{stops} stops that were not for GC took {stopped_ns}.",
            {{"stops", all.count}, {"stopped_ns", all.paused.ns()}});
  found.add(name.empty() ? "The input does not name {operation_stops} of them, which took {operation_ns}."
                         : "{operation_stops} of them were for {operation}, and took {operation_ns}.",
            {{"operation", name}, {"operation_stops", worst.count}, {"operation_ns", worst.paused.ns()}});
  add_example(c, found);
  return found;
}

}  // namespace

constinit const FindingKind other_operation{
    .code = "other_operation",
    .title = "The application was stopped for something other than GC",
    .found_when = "The stops that are not for GC, such as thread dumps, matter.",
    .find = find_other_operation,
    .remedy = "Find what asks for this operation.",
    .needs = FindingKind::Needs::safepoints,
};

}  // namespace gcmeter::findings
