#include <fmt/format.h>

#include "core/text.hpp"
#include "model/vocabulary.hpp"
#include "output/text/sections.hpp"
#include "output/text/words.hpp"

namespace gcmeter::output {
namespace {

std::string size_cell(std::optional<std::int64_t> bytes) {
  return bytes ? core::size_text(*bytes) : "-";
}

std::string ages_fact(const model::Heap& heap) {
  std::vector<std::string> rows;
  rows.reserve(heap.ages.size());
  for (const model::Age& age : heap.ages) rows.push_back(fmt::format("{}: {}", age.age, core::size_text(age.bytes)));
  const std::string text = rows.empty() ? "" : fact("Ages", fmt::format("{}", fmt::join(rows, ", ")));
  return heap.tenuring_threshold ? text + fact("Promoted at", fmt::format("age {}", *heap.tenuring_threshold)) : text;
}

std::string settings_fact(const model::Settings& settings) {
  std::vector<std::string> parts;
  const auto add = [&parts](std::string_view name, std::optional<std::int64_t> bytes) {
    if (bytes) parts.push_back(fmt::format("{} {}", name, core::size_text(*bytes)));
  };
  add("initial heap", settings.initial_heap);
  add("largest heap", settings.max_heap);
  add("region", settings.region);
  add("direct buffers", settings.max_direct);
  add("code cache", settings.code_cache);
  add("memory limit", settings.memory_limit);
  if (settings.parallel_workers) parts.push_back(counted(*settings.parallel_workers, "parallel worker"));
  if (settings.concurrent_workers) parts.push_back(counted(*settings.concurrent_workers, "concurrent worker"));
  return parts.empty() ? "" : fact("In effect", fmt::format("{}", fmt::join(parts, ", ")));
}

}  // namespace

std::string pools_text(const model::Run& run) {
  constexpr std::string_view layout = "{:<20}{:>12}{:>12}{:>12}{:>12}{:>12}\n";
  const model::Heap heap = run.heap.value_or(model::Heap{});
  std::string text;
  for (const model::PoolFigures& pool : heap.pools) {
    text += fmt::format(layout, core::shorten(model::word_for(pool.name), 19), size_cell(pool.before_max),
                        size_cell(pool.after_max), size_cell(pool.after_last), size_cell(pool.capacity),
                        size_cell(pool.max));
  }
  if (!text.empty())
    text.insert(0, fmt::format(layout, "Pool", "Max before", "Max after", "Last after", "Committed", "Limit"));
  text += ages_fact(heap) + settings_fact(run.settings);
  if (run.subject.options && !run.subject.options->empty())
    text += fact("Options", fmt::format("{}", fmt::join(*run.subject.options, " ")));
  return text.empty() ? "" : '\n' + text;
}

}  // namespace gcmeter::output
