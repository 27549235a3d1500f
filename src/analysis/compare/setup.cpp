#include "analysis/compare/setup.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <functional>
#include <set>

#include "core/text.hpp"
#include "model/vocabulary.hpp"
#include "runtimes/runtime.hpp"

namespace gcmeter::analysis {
namespace {

std::int64_t largest_eden(const model::Difference::Side& side) {
  std::int64_t most = 0;
  for (const model::Run& run : side.runs) {
    for (const model::PoolFigures& pool : run.heap ? run.heap->pools : std::vector<model::PoolFigures>{}) {
      if (pool.name == model::Pool::eden) most = std::max(most, pool.before_max.value_or(0));
    }
  }
  return most;
}

/// Bounds of all that a JVM allocated from its start. Nothing if the run does not show that.
std::optional<model::Interval> allocated_in(const model::Run& run) {
  constexpr WallTime near_the_start{std::chrono::seconds{2}};
  if (!run.timeline || run.timeline->heap.empty() || !run.heap || run.window_start ||
      run.fingerprint.uptime_at_start > near_the_start)
    return std::nullopt;
  const model::HeapPoint& last = run.timeline->heap.back();
  const auto seen = static_cast<double>(run.timeline->heap.front().before + run.heap->allocated.value_or(0));
  // No log shows what came after the last collection, but it fitted into the heap.
  return model::Interval{seen, seen + static_cast<double>(last.capacity.value_or(last.before) - last.after)};
}

using Text = std::optional<std::string>;

Text collector_in(const model::Run& run) {
  if (!run.subject.collector) return std::nullopt;
  const bool names_mode = model::traits_of(run.subject.collector).has_modes() && run.subject.generational == true;
  return fmt::format("{}{}", names_mode ? "generational " : "", model::title_of(*run.subject.collector));
}

}  // namespace

void add_setup(model::Difference& difference) {
  const auto add = [&difference](std::string name, const std::function<Text(const model::Run&)>& of) {
    const auto text = [&of](const model::Difference::Side& side) {
      std::set<std::string> all;
      for (const model::Run& run : side.runs) {
        if (const Text value = of(run)) all.insert(*value);
      }
      return fmt::format("{}", fmt::join(all, " and "));
    };
    model::Difference::Setting setting{std::move(name), text(difference.before), text(difference.after)};
    if (!setting.before.empty() && !setting.after.empty() && setting.before != setting.after)
      difference.setup.push_back(std::move(setting));
  };
  const auto size = [](std::optional<std::int64_t> bytes) {
    return bytes ? Text{core::size_text(*bytes)} : std::nullopt;
  };
  const auto number = [](std::optional<std::int64_t> value) {
    return value ? Text{std::to_string(*value)} : std::nullopt;
  };
  add("JDK", [](const model::Run& run) { return run.subject.version; });
  add("Collector", collector_in);
  add("Largest heap", [&](const model::Run& run) { return size(run.settings.max_heap); });
  add("Initial heap", [&](const model::Run& run) { return size(run.settings.initial_heap); });
  const auto has_fixed_young = [](const model::Run& run) { return run.settings.fixed_young.has_value(); };
  if (std::ranges::any_of(difference.before.runs, has_fixed_young) ||
      std::ranges::any_of(difference.after.runs, has_fixed_young))
    add("Young size", [&](const model::Run& run) { return size(run.settings.fixed_young).value_or("not fixed"); });
  // Most logs do not name the options, and eden shows what they did. It also varies by itself, but not so much.
  const auto [less, more] = std::ranges::minmax({largest_eden(difference.before), largest_eden(difference.after)});
  if (less > 0 && more >= 2 * less)
    difference.setup.push_back({"Largest eden", core::size_text(largest_eden(difference.before)),
                                core::size_text(largest_eden(difference.after))});
  add("Region", [&](const model::Run& run) {
    return run.subject.collector == model::Collector::g1 ? size(run.settings.region) : std::nullopt;
  });
  add("CPUs", [&](const model::Run& run) { return number(run.cpus); });
  add("Workers", [&](const model::Run& run) { return number(run.settings.parallel_workers); });
  add("Memory", [&](const model::Run& run) { return size(run.settings.memory); });
  const auto options_of = [](const model::Difference::Side& side) { return side.runs.front().subject.options; };
  const auto only_in = [&](const model::Difference::Side& side, const model::Difference::Side& other) {
    std::vector<std::string> own = options_of(side).value_or(std::vector<std::string>{});
    const std::vector<std::string> others = options_of(other).value_or(own);
    std::erase_if(own, [&](const std::string& option) { return std::ranges::count(others, option) > 0; });
    return own.empty() ? "-" : fmt::format("{}", fmt::join(own, " "));
  };
  const model::Difference::Setting options{"Options", only_in(difference.before, difference.after),
                                           only_in(difference.after, difference.before)};
  if (options.before != options.after) difference.setup.push_back(options);
}

bool did_the_same_job(std::span<const model::Run> before, std::span<const model::Run> after, bool ended_by_themselves) {
  constexpr double leeway = 1.1;
  model::Interval shared{0, HUGE_VAL};
  bool are_known_jobs = true;
  for (const std::span<const model::Run> side : {before, after}) {
    for (const model::Run& run : side) {
      const auto allocated = allocated_in(run);
      if (!allocated) return false;
      shared = {std::max(shared.low, allocated->low), std::min(shared.high, allocated->high)};
      are_known_jobs &= runtimes::runtime_of(run.subject.runtime).is_job(run);
    }
  }
  // The same work in the same time is also what a server does under the same load.
  const auto times = core::ratio(before.front().wall.value_or(WallTime{}), after.front().wall.value_or(WallTime{}));
  const bool times_differ = times && std::max(*times, 1 / *times) > leeway * leeway;
  return shared.low <= leeway * shared.high && (ended_by_themselves || are_known_jobs || times_differ);
}

}  // namespace gcmeter::analysis
