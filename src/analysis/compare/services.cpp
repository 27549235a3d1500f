#include "analysis/compare/services.hpp"

#include <map>

#include "model/vocabulary.hpp"
#include "runtimes/runtime.hpp"

namespace gcmeter::analysis {
namespace {

/// The most that ran at once. Runs that follow each other are restarts, and those with no date count as one.
std::int64_t replicas_among(std::span<const model::Run* const> runs) {
  std::vector<std::pair<std::chrono::system_clock::time_point, int>> changes;
  for (const model::Run* run : runs) {
    if (!run->start_time || !run->wall) continue;
    changes.emplace_back(*run->start_time, 1);
    changes.emplace_back(*run->start_time + std::chrono::nanoseconds{run->wall->ns()}, -1);
  }
  std::ranges::sort(changes);
  std::int64_t most = 1;
  for (std::int64_t running = 0; const auto& [time, change] : changes) most = std::max(most, running += change);
  return most;
}

model::ServiceSizing size_service(std::span<const model::Run* const> runs, const model::SizeRequest& request) {
  std::vector<model::ServiceSizing> each;
  WallTime longest;
  for (const model::Run* run : runs) {
    each.push_back(runtimes::runtime_of(run->subject.runtime).size(*run, request));
    longest = std::max(longest, each.back().wall);
  }
  // A refusal stands for the service if it is of a run in trouble, or of one too long to be a mere restart.
  const auto weight = [longest](const model::ServiceSizing& sizing) {
    const bool is_refused =
        !sizing.advice && (sizing.is_in_trouble || (!sizing.sizes.empty() && 2 * sizing.wall.ns() >= longest.ns()));
    return std::tuple{is_refused, sizing.advice ? sizing.advice->heap : 0, sizing.wall};
  };
  model::ServiceSizing service = std::ranges::max(each, {}, weight);
  for (const model::ServiceSizing& other : each) {
    if (service.advice && other.advice && other.advice->heap == service.advice->heap &&
        other.advice->container > service.advice->container)
      service.advice = other.advice;
  }
  service.replicas = replicas_among(runs);
  return service;
}

}  // namespace

std::vector<model::ServiceSizing> size_services(std::span<const model::Run> runs, const model::SizeRequest& request) {
  std::map<std::tuple<std::string, std::optional<model::Collector>, std::optional<std::int64_t>>,
           std::vector<const model::Run*>>
      groups;
  for (const model::Run& run : runs) {
    if (!run.may_repeat)
      groups[{run.subject.name.value_or(""), run.subject.collector, run.settings.max_heap}].push_back(&run);
  }
  std::vector<model::ServiceSizing> services;
  for (const auto& [key, members] : groups) {
    model::ServiceSizing& service = services.emplace_back(size_service(members, request));
    const model::Run& first = *members.front();
    service.name = first.subject.name.value_or(
        first.subject.origin.value_or(first.sources.empty() ? "" : first.sources.front().file.value_or("")));
    if (first.subject.collector) service.collector = model::title_of(*first.subject.collector);
  }
  std::ranges::stable_sort(services, std::greater{}, [](const model::ServiceSizing& each) {
    return std::pair{each.advice.has_value(), each.saved()};
  });
  return services;
}

}  // namespace gcmeter::analysis
