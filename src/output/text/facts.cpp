#include <fmt/format.h>

#include <algorithm>

#include "core/phase_table.hpp"
#include "core/text.hpp"
#include "output/text/sections.hpp"
#include "output/text/words.hpp"

namespace gcmeter::output {
namespace {

using core::size_text;
using model::Run;

template <class Tag>
std::string time(Duration<Tag> duration, std::optional<model::Bound> bound = std::nullopt) {
  return (bound == model::Bound::lower ? "at least " : "") + core::duration_text(duration.ns());
}

/// The first few of a list, and how many more there are.
std::string listed(std::vector<std::string> items, const TextDetail& detail) {
  const std::size_t more = detail.all ? 0 : items.size() - std::min<std::size_t>(items.size(), 4);
  items.resize(items.size() - more);
  return fmt::format("{}{}", fmt::join(items, ", "), more > 0 ? fmt::format(", and {} more", more) : "");
}

std::string files_fact(const Run& run, const TextDetail& detail) {
  std::vector<std::string> files;
  for (const model::Source& source : run.sources) {
    if (source.file) files.push_back(*source.file);
  }
  // The heading names a single file.
  return files.size() < (detail.all || run.subject.name ? 1 : 2) ? "" : fact("Read", listed(std::move(files), detail));
}

std::string wall_fact(const Run& run) {
  if (!run.wall) return "";
  std::string text = time(*run.wall);
  if (run.start_time && !run.peak_rss_bytes) text += " from " + date_text(*run.start_time);
  if (run.cpus) text += ", with " + counted(*run.cpus, "CPU") + " available";
  return fact("Wall time", text);
}

std::string lasting(WallTime total, const Run& run, const TextDetail& detail) {
  const auto share = detail.stops_may_overlap ? std::nullopt : core::ratio(total, run.wall.value_or(WallTime{}));
  return "lasting " + time(total) + (share ? fmt::format(" ({}% of wall time)", core::percent(share)) : "");
}

std::string pauses_fact(const Run& run, const TextDetail& detail) {
  if (!run.pauses || !run.pauses->total) return fact("Pauses", "unknown");
  const model::Pauses& pauses = *run.pauses;
  if (pauses.count == 0 && pauses.bound_of_totals() == model::Bound::exact) return fact("Pauses", "none");
  std::string text = fact("Pauses", fmt::format("{} {}, {}", leaning(pauses.bound_of_totals()),
                                                pauses.count ? std::to_string(*pauses.count) : "an unknown number",
                                                lasting(pauses.total.value_or(WallTime{}), run, detail)));
  if (!pauses.max) return text;
  const auto quantile = [&pauses](std::string_view name, std::optional<WallTime> value) {
    return value ? fmt::format("{} {}, ", name, time(*value, pauses.bound)) : "";
  };
  std::string quantiles = quantile("p50", pauses.p50);
  if (detail.all) quantiles += quantile("p75", pauses.p75) + quantile("p95", pauses.p95);
  quantiles += quantile("p99", pauses.p99) + (detail.all ? quantile("p99.9", pauses.p999) : "");
  text += fact("", quantiles + "max " + time(*pauses.max, pauses.bound));
  if (!detail.all || pauses.over_10ms.value_or(0) == 0) return text;
  return text + fact("", fmt::format("{} over 10 ms, {} over 100 ms, {} over 1 s", pauses.over_10ms.value_or(0),
                                     pauses.over_100ms.value_or(0), pauses.over_1s.value_or(0)));
}

std::string worst_minute_fact(const model::WorstMinute& minute, const Run& run) {
  std::string text = fmt::format("{}% paused, from {}", core::percent(minute.pause_share),
                                 core::moment_text(time_in_run(run, minute.paused_from).ns()));
  if (minute.allocation_rate && minute.allocated_from) {
    text += fmt::format("; {}/s allocated, from {}", size_text(*minute.allocation_rate),
                        core::moment_text(time_in_run(run, *minute.allocated_from).ns()));
  }
  return fact("Worst minute", text);
}

std::string safepoints_fact(const Run& run, const TextDetail& detail) {
  if (!run.safepoints) return fact("Safepoints", "unknown");
  const model::Safepoints& all = *run.safepoints;
  if (all.count == 0) return fact("Safepoints", "none");
  std::string text = fmt::format("{} {}", leaning(all.bound_of_totals()), all.count);
  if (all.stopped) text += ", " + lasting(*all.stopped, run, detail);
  if (all.max_stopped) text += ", max " + time(*all.max_stopped, all.bound);
  if (!all.reach || !detail.all) return fact("Safepoints", text);
  return fact("Safepoints", text) + fact("", time(*all.reach) + " of that to reach them" +
                                                 (all.max_reach ? ", max " + time(*all.max_reach, all.bound) : ""));
}

std::string stalls_fact(const model::Stalls& stalls) {
  if (!stalls.count) return fact("Stalls", time(stalls.total, stalls.bound) + " of pacing, summed over threads");
  if (stalls.count == 0) return fact("Stalls", stalls.bound ? "none in the part that was seen" : "none");
  return fact("Stalls", fmt::format("{} {}, lasting {} summed over threads{}", leaning(stalls.bound), *stalls.count,
                                    time(stalls.total), stalls.max ? ", max " + time(*stalls.max, stalls.bound) : ""));
}

std::string triggers_fact(const Run& run, const TextDetail& detail) {
  std::vector<std::string> causes;
  causes.reserve(run.triggers.size());
  for (const model::Trigger& trigger : run.triggers)
    causes.push_back(fmt::format("{} ({})", trigger.name, trigger.count));
  return causes.empty() ? "" : fact("Triggers", listed(std::move(causes), detail));
}

std::string quota_fact(const model::Quota& quota) {
  const std::string throttled =
      quota.throttled ? ", throttled for " + time(*quota.throttled) + " summed over CPUs" : "";
  return fact("CPU limit", fmt::format("{:.3g} CPUs{}", quota.cpus, throttled));
}

/// Only the windows of up to 100 ms, which the library prints too.
std::string utilisation_fact(std::vector<Utilisation> windows) {
  std::erase_if(windows,
                [](const Utilisation& each) { return each.window > WallTime{std::chrono::milliseconds{100}}; });
  return fact("Mutator, min", core::utilisation_text(windows));
}

/// Its limit or, where the input does not show that, the most that was committed.
std::string heap_size_fact(const Run& run) {
  const model::Heap heap = run.heap.value_or(model::Heap{});
  if (const std::int64_t most = run.settings.max_heap.value_or(heap.max.value_or(0)); most > 0)
    return fact("Heap size", "up to " + size_text(most));
  if (!heap.capacity) return "";
  return fact("Heap size", size_text(*heap.capacity) + " committed, and its limit is not in the input");
}

std::string heap_facts(const model::Heap& heap) {
  if (heap.only_last) return fact("Heap after GC", size_text(heap.after_max) + " after the last collection");
  std::string sizes = fmt::format("{} to {}, mean {}", size_text(heap.after_min), size_text(heap.after_max),
                                  size_text(heap.after_mean));
  if (heap.after_last) sizes += ", last " + size_text(*heap.after_last);
  // A log rounds down to whole megabytes.
  if (heap.after_max == 0) sizes = "under 1 MiB";
  std::vector<std::string> rates;
  if (heap.allocation_rate) rates.push_back(size_text(*heap.allocation_rate) + "/s allocated");
  if (heap.promotion_rate) rates.push_back(size_text(*heap.promotion_rate) + "/s promoted");
  return fact("Heap after GC", sizes) + (heap.live ? fact("Live set", "at most " + size_text(*heap.live)) : "") +
         (rates.empty() ? "" : fact("Rates", fmt::format("{}", fmt::join(rates, ", "))));
}

}  // namespace

std::string facts_text(const Run& run, const TextDetail& detail) {
  std::string text = files_fact(run, detail) + wall_fact(run);
  if (run.contents && !run.wall && !run.pauses) return text;
  if (run.pauses || run.subject.runtime != model::Runtime::native) text += pauses_fact(run, detail);
  if (run.safepoints || model::traits_of(run.subject.runtime).stops_for_other_work)
    text += safepoints_fact(run, detail);
  if (run.costs) text += account_text(*run.costs, detail.all);
  if (run.stalls) text += stalls_fact(*run.stalls);
  if (run.peak_rss_bytes) text += fact("Peak RSS", size_text(*run.peak_rss_bytes));
  if (run.memory) text += fact("Memory", run.memory->text);
  if (run.paging && run.paging->swapped > 0) {
    text += fact("In swap", fmt::format("up to {}, with {} that waited for a disk", size_text(run.paging->swapped),
                                        counted(run.paging->major_faults, "page fault")));
  }
  if (const auto wait = run.cpu ? model::gc_run_queue(*run.cpu) : std::nullopt) {
    text += fact("GC waited", time(*wait) + " for a CPU, summed over its threads");
  }
  if (run.quota) text += quota_fact(*run.quota);
  if (run.stolen) text += fact("Stolen", time(*run.stolen) + " from this machine by a hypervisor, summed over CPUs");
  // An orderly exit is worth a line only for a recorder's files, whose reader did not see the process end.
  if (run.ending && (run.ending != model::Ending::exited || run.sources.empty() || run.sources.front().file))
    text += fact("End", fmt::format("It {}", ending_text(*run.ending)));
  if (detail.all) {
    if (!run.spread.utilisation.empty()) text += utilisation_fact(run.spread.utilisation);
    if (run.spread.worst_minute) text += worst_minute_fact(*run.spread.worst_minute, run);
    text += triggers_fact(run, detail);
  }
  return text + heap_size_fact(run) + (run.heap ? heap_facts(*run.heap) : "");
}

}  // namespace gcmeter::output
