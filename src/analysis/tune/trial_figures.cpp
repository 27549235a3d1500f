#include "analysis/tune/trial_figures.hpp"

#include <algorithm>

namespace gcmeter::analysis {

model::Sample sample_with_all_delays(const model::Run& run) {
  model::Sample sample = model::sample_of(run);
  const auto at = [&sample](std::string_view name) { return model::value_in(sample, name); };
  const auto raise = [&sample](std::string_view name, model::Metric::Value least) {
    if (const auto known = sample.find(name); known != sample.end())
      known->second = std::max(known->second, least.value_or(0));
  };
  const model::Stalls stalls = run.stalls.value_or(model::Stalls{});
  const auto longest_stall = model::Metric::value(stalls.max);
  raise("stop_max", longest_stall);
  raise("pause_max", std::max(at("stop_max"), longest_stall));
  if (run.pauses && 100 * stalls.count.value_or(0) >= run.pauses->count) raise("pause_p99", longest_stall);
  if (run.safepoints && run.safepoints->count <= 100) raise("pause_p99", at("stop_max"));
  const auto held = std::max(at("pause_total"), at("stopped")).value_or(0) + static_cast<double>(stalls.total.ns());
  raise("pause_total", held);
  raise("stopped", held);
  if (!model::traits_of(run.subject.collector).is_concurrent) sample.try_emplace("stalled", 0);
  return sample;
}

std::optional<model::TuneTrial::Work> work_of(std::span<const model::Run> runs) {
  model::TuneTrial::Work work;
  for (const model::Run& run : runs) {
    if (!run.timeline || !run.pauses || !run.peak_rss_bytes || model::Metric::lacks_pauses(run)) return std::nullopt;
    const std::vector<model::HeapPoint>& collections = run.timeline->heap;
    if (collections.empty() && run.pauses->count != 0) return std::nullopt;
    std::int64_t seen = collections.empty() ? 0 : collections.front().before;
    for (const model::HeapPoint& point : collections) seen += point.allocated.value_or(0);
    work.least_bytes += seen;
    // No log shows what came after the last collection, but that had to fit in memory.
    work.most_bytes += seen + std::min(run.peak_rss_bytes.value_or(0), run.settings.max_heap.value_or(INT64_MAX));
  }
  return work;
}

}  // namespace gcmeter::analysis
