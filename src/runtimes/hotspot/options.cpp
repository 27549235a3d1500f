#include "runtimes/hotspot/options.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <ranges>

#include "core/parse.hpp"
#include "model/sums.hpp"
#include "runtimes/hotspot/advice.hpp"
#include "runtimes/hotspot/flags.hpp"
#include "runtimes/hotspot/hotspot.hpp"
#include "runtimes/hotspot/java_command.hpp"

namespace gcmeter::runtimes::hotspot {
namespace {

std::span<const std::string> options_of(const model::Run& run) {
  return run.subject.options ? std::span{*run.subject.options} : std::span<const std::string>{};
}

std::string_view short_form(std::string_view name) {
  if (name == "MaxHeapSize") return "-Xmx";
  if (name == "InitialHeapSize") return "-Xms";
  return name == "MaxNewSize" || name == "NewSize" ? "-Xmn" : "";
}

void add_limits(model::Heap& heap, const model::Run& run) {
  const model::Settings& settings = run.settings;
  fill(heap.max, settings.max_heap);
  const bool has_fixed_generations = model::traits_of(run.subject.collector).has_fixed_generations;
  const bool is_grown = settings.max_heap && settings.initial_heap == settings.max_heap;
  for (model::PoolFigures& pool : heap.pools) {
    if (pool.name == model::Pool::metaspace) fill(pool.max, settings.max_metaspace);
    if (pool.name == model::Pool::old && has_fixed_generations && is_grown) fill(pool.max, pool.capacity);
    if ((pool.name == model::Pool::old || pool.name == model::Pool::humongous) &&
        run.subject.collector == model::Collector::g1)
      fill(pool.max, settings.max_heap);
  }
}

}  // namespace

std::optional<bool> given_switch(const model::Run& run, std::string_view name) {
  return last_switch(options_of(run), name);
}

std::optional<std::int64_t> given_number(const model::Run& run, std::string_view name) {
  const std::string full = fmt::format("-XX:{}=", name);
  const std::string_view brief = short_form(name);
  for (const std::string_view option : options_of(run) | std::views::reverse) {
    if (option.starts_with(full)) return core::to_bytes(option.substr(full.size()));
    if (!brief.empty() && option.starts_with(brief)) return core::to_bytes(option.substr(brief.size()));
  }
  return std::nullopt;
}

void HotSpot::complete_settings(model::Run& run) const {
  model::Settings& settings = run.settings;
  const auto take = [&run](std::optional<std::int64_t>& setting, std::string_view name) {
    if (const auto value = given_number(run, name); value > 0 && value < std::int64_t{1} << 50) fill(setting, value);
  };
  for (const auto& [name, setting] : setting_flags) take(settings.*setting, name);
  // These two tell something only where the user gave them, so they are not taken from a JVM's flags.
  take(settings.soft_max_heap, "SoftMaxHeapSize");
  take(settings.fixed_young, "MaxNewSize");
  fill(settings.pre_touch, given_switch(run, "AlwaysPreTouch"));
  if (run.heap) add_limits(*run.heap, run);
}

std::string size_option(std::string_view prefix, std::int64_t bytes) {
  constexpr std::int64_t gibibyte = 1024 * mebibyte;
  return bytes % gibibyte == 0 ? fmt::format("{}{}g", prefix, bytes / gibibyte)
                               : fmt::format("{}{}m", prefix, bytes / mebibyte);
}

Options fixed_heap(const model::Run& run, std::int64_t bytes, std::optional<std::int64_t> young) {
  Options options;
  if (run.settings.initial_heap != bytes) options.push_back(size_option("-Xms", bytes));
  if (run.settings.max_heap != bytes) options.push_back(size_option("-Xmx", bytes));
  const auto given_young = std::max(given_number(run, "NewSize"), given_number(run, "MaxNewSize"));
  if (!young && given_young > bytes / 2 && bytes < run.settings.max_heap) young = rounded_down(bytes / 3);
  if (young && young != given_young) options.push_back(size_option("-Xmn", *young));
  // The JVM refuses a soft limit above the hard one, and one below it would undo a larger heap. Its own default is at
  // least 90% of the hard limit, and follows that. A log does not say whether the user set it.
  const std::int64_t soft = given_number(run, "SoftMaxHeapSize").value_or(run.settings.soft_max_heap.value_or(bytes));
  const bool may_be_given = !run.subject.options && (soft > bytes || soft < run.settings.max_heap.value_or(0) / 9 * 8);
  if (soft != bytes && (may_be_given || given_number(run, "SoftMaxHeapSize")))
    options.push_back(size_option("-XX:SoftMaxHeapSize=", bytes));
  return options;
}

Options other_collector(const model::Run& run, model::Collector collector) {
  Options options;
  for (const auto& [name, selected] : collector_selectors) {
    const bool is_on = given_switch(run, name) == true ||
                       (!run.subject.options && selected == run.subject.collector && name == selector_of(selected));
    if (is_on && selected != collector) options.push_back(fmt::format("-XX:-{}", name));
  }
  constexpr int first_release_without_unlocking = 15;
  if (model::traits_of(collector).is_concurrent && jvm_of(run).release < first_release_without_unlocking)
    options.emplace_back("-XX:+UnlockExperimentalVMOptions");
  options.push_back(fmt::format("-XX:+{}", selector_of(collector)));
  return options;
}

}  // namespace gcmeter::runtimes::hotspot
