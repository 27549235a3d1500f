#include "app/files/recorded_files.hpp"

#include <fmt/chrono.h>

#include <algorithm>
#include <map>
#include <set>

#include "analysis/moment/coverage.hpp"
#include "app/files/report_inputs.hpp"
#include "core/parse.hpp"
#include "model/common_notes.hpp"
#include "model/sums.hpp"
#include "sources/polled/file_reader.hpp"

namespace gcmeter::app {
namespace {

using analysis::Period;
using sources::polled::FileSummary;
/// By the place of each file among the inputs.
using Summaries = std::map<std::size_t, FileSummary>;

/// A stop is in the file in which it ended, and findings need the collections around it.
constexpr std::int64_t context_ns = 600'000'000'000;
constexpr Period all_time{0, INT64_MAX - context_ns};

bool meets(Period period, const FileSummary& file, std::int64_t margin) {
  return file.from_ns < period.to + margin && file.to_ns > period.from - margin;
}

/// Nothing if an edge counts from the start of each run, which needs all of its files.
std::optional<Period> period_of(const model::Window& window) {
  if (window.is_all() || (window.from && !window.from->is_time_of_day) || (window.to && !window.to->is_time_of_day))
    return std::nullopt;
  return Period{window.from ? window.from->ns : 0, window.to ? std::min(window.to->ns, all_time.to) : all_time.to};
}

std::string local_time(std::int64_t epoch_ns) {
  return fmt::format("{:%F %T %Z}", fmt::localtime(static_cast<std::time_t>(epoch_ns / 1'000'000'000)));
}

[[noreturn]] void refuse_unrecorded(const Summaries& files, Period period) {
  std::optional<std::int64_t> before;
  std::optional<std::int64_t> after;
  for (const auto& [index, file] : files) {
    if (file.to_ns <= period.from) before = std::max(before.value_or(file.to_ns), file.to_ns);
    if (file.from_ns >= period.to) after = std::min(after.value_or(file.from_ns), file.from_ns);
  }
  throw InputError{"nothing was recorded then ({}), so GC is not ruled out.{}{}",
                   local_time(period.from > 0 ? period.from : period.to),
                   before ? fmt::format(" The record before it ends at {}.", local_time(*before)) : "",
                   after ? fmt::format(" The next begins at {}.", local_time(*after)) : ""};
}

/// From the start of the first file to the end of the last.
Period extent_of(const Summaries& files) {
  Period extent{all_time.to, 0};
  for (const auto& [index, file] : files)
    extent = {std::min(extent.from, file.from_ns), std::max(extent.to, file.to_ns)};
  return extent;
}

/// A time of day is the last such time, or for a folder that was put aside, the last that it can have.
std::int64_t present_of(const Summaries& files) {
  constexpr std::int64_t a_day_ns = 86'400'000'000'000;
  const std::int64_t end = extent_of(files).to;
  const std::int64_t now = std::chrono::nanoseconds{std::chrono::system_clock::now().time_since_epoch()}.count();
  return end < now - a_day_ns ? end : now;
}

/// It reads only the files around the period.
analysis::Coverage coverage_of(std::span<const sources::input::Input> inputs, const Summaries& files, Period period) {
  constexpr std::int64_t told_within_ns = 10'000'000'000;
  analysis::Coverage coverage;
  for (const auto& [index, file] : files) {
    analysis::Coverage::Jvm& jvm = coverage.jvms[file.jvm.pid];
    jvm.name = file.jvm.name;
    jvm.running.push_back({file.origin_ns, file.to_ns});
    jvm.recorded.push_back({file.from_ns, file.to_ns});
    if (!meets(period, file, told_within_ns)) continue;
    for (const sources::polled::Lapse& lapse : sources::polled::lapses_in(*inputs[index].open()))
      (lapse.was_held_up ? coverage.held_up : coverage.unwritten).push_back({lapse.from_ns, lapse.to_ns});
  }
  return coverage;
}

/// Says what the record lacks of the period, and refuses one of which it has nothing.
std::vector<model::Warning> check_coverage(std::span<const sources::input::Input> inputs, const Summaries& files,
                                           Period period, bool may_clear_gc) {
  const analysis::Coverage coverage = coverage_of(inputs, files, period);
  if (coverage.time_recorded(period) == 0) refuse_unrecorded(files, period);
  // An edge that was not given is that of the record.
  if (period.from == all_time.from) period.from = extent_of(files).from;
  if (period.to == all_time.to) period.to = extent_of(files).to;
  return may_clear_gc ? what_is_lacking(coverage, period) : doubts_about(coverage, period);
}

/// A folder may also hold the recorder's messages, or someone's notes.
bool has_other_gc_data(std::span<const sources::input::Input> inputs, const Summaries& recorded) {
  for (std::size_t i = 0; i < inputs.size(); ++i) {
    if (!recorded.contains(i) && holds_gc_data(inputs[i])) return true;
  }
  return false;
}

[[noreturn]] void refuse_name(const Summaries& all) {
  constexpr std::size_t most_shown = 10;
  std::set<std::string> names;
  for (auto file = all.begin(); file != all.end() && names.size() < most_shown; ++file) {
    if (!file->second.is_cut) names.insert(file->second.jvm.name);
  }
  throw InputError{"no JVM that was recorded has that --name. Among them are {}", fmt::join(names, ", ")};
}

void keep_around(Summaries& files, Period period) {
  std::set<std::pair<std::int64_t, std::int64_t>> runs;
  for (const auto& [index, file] : files) {
    if (meets(period, file, 0)) runs.emplace(file.origin_ns, file.jvm.pid);
  }
  std::erase_if(files, [&](const auto& entry) {
    return !runs.contains({entry.second.origin_ns, entry.second.jvm.pid}) || !meets(period, entry.second, context_ns);
  });
}

}  // namespace

bool choose_recorded_files(std::vector<sources::input::Input>& inputs, model::Query& query,
                           std::vector<model::Warning>& warnings) {
  Summaries all;
  for (std::size_t i = 0; i < inputs.size(); ++i) {
    if (auto summary = sources::polled::summary_of(inputs[i])) all.emplace(i, std::move(*summary));
  }
  Summaries chosen = all;
  std::erase_if(chosen, [](const auto& entry) { return entry.second.is_cut; });
  if (chosen.empty()) return false;
  const bool asks_for_a_part = !query.names.empty() || query.focus || !query.window.is_all();
  const bool are_alone = asks_for_a_part && !has_other_gc_data(inputs, all);
  if (are_alone && query.focus) query.focus = on_latest_day(*query.focus, present_of(chosen));
  std::erase_if(chosen,
                [&](const auto& entry) { return !model::matches_any_glob(query.names, entry.second.jvm.name); });
  if (are_alone && chosen.empty()) refuse_name(all);

  const auto period =
      query.focus && query.focus->is_daily ? std::nullopt : period_of(query.focus ? query.focus->span : query.window);
  if (are_alone && period) append_new(warnings, check_coverage(inputs, chosen, *period, query.focus.has_value()));
  if (period) keep_around(chosen, *period);
  std::vector<sources::input::Input> kept;
  for (std::size_t i = 0; i < inputs.size(); ++i) {
    const auto file = all.find(i);
    if (file == all.end() || chosen.contains(i)) {
      kept.push_back(std::move(inputs[i]));
    } else if (file->second.is_cut && meets(period.value_or(all_time), file->second, 0)) {
      warnings.push_back(model::notes::file_damaged.worded("{file} is cut or damaged at its start, and is left out.",
                                                           {{"file", std::string{core::base_name(inputs[i].name)}}}));
    }
  }
  inputs = std::move(kept);
  return are_alone && period && query.focus;
}

}  // namespace gcmeter::app
