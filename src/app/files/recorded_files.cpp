#include "app/files/recorded_files.hpp"

#include <fmt/chrono.h>

#include <algorithm>
#include <map>
#include <set>

#include "app/files/report_inputs.hpp"
#include "sources/polled/file_reader.hpp"

namespace gcmeter::app {
namespace {

using sources::polled::FileSummary;
using Summaries = std::map<std::size_t, FileSummary>;

const model::NoteKind partly_recorded_note{"partly_recorded",
                                           "The recorder was watching for only a part of the time that was asked for.",
                                           "Only {recorded_ns} of that time was recorded."};

/// A stop is in the file in which it ended, and findings need the collections around it.
constexpr std::int64_t context_ns = 600'000'000'000;
constexpr std::int64_t a_day_ns = 86'400'000'000'000;

struct Stretch {
  std::int64_t from = 0;
  std::int64_t to = INT64_MAX - context_ns;

  bool meets(const FileSummary& file, std::int64_t margin) const {
    return file.from_ns < to + margin && file.to_ns > from - margin;
  }
};

/// Edges that count from the start of each run need all of it.
std::optional<Stretch> stretch_of(const model::Window& window) {
  if (window.is_all() || (window.from && !window.from->is_time_of_day) || (window.to && !window.to->is_time_of_day))
    return std::nullopt;
  Stretch stretch;
  if (window.from) stretch.from = window.from->ns;
  if (window.to) stretch.to = std::min(window.to->ns, stretch.to);
  return stretch;
}

std::string local_time(std::int64_t epoch_ns) {
  return fmt::format("{:%F %T %Z}", fmt::localtime(static_cast<std::time_t>(epoch_ns / 1'000'000'000)));
}

[[noreturn]] void refuse_unrecorded(const Summaries& files, Stretch stretch) {
  std::optional<std::int64_t> before;
  std::optional<std::int64_t> after;
  for (const auto& [index, file] : files) {
    if (file.to_ns <= stretch.from) before = std::max(before.value_or(file.to_ns), file.to_ns);
    if (file.from_ns >= stretch.to) after = std::min(after.value_or(file.from_ns), file.from_ns);
  }
  throw InputError{"nothing was recorded then ({}), so GC is not ruled out.{}{}",
                   local_time(stretch.from > 0 ? stretch.from : stretch.to),
                   before ? fmt::format(" The record before it ends at {}.", local_time(*before)) : "",
                   after ? fmt::format(" The next begins at {}.", local_time(*after)) : ""};
}

std::int64_t time_recorded(const Summaries& files, Stretch stretch) {
  std::multimap<std::int64_t, std::int64_t> spans;
  for (const auto& [index, file] : files) spans.emplace(file.from_ns, std::min(file.to_ns, stretch.to));
  std::int64_t sum = 0;
  for (const auto& [from, to] : spans) {
    sum += std::max<std::int64_t>(to - std::max(from, stretch.from), 0);
    stretch.from = std::max(stretch.from, to);
  }
  return sum;
}

/// A time of day is the last such time, or for a folder that was put aside, the last that it can have.
std::int64_t present_of(const Summaries& files) {
  std::int64_t end = 0;
  for (const auto& [index, file] : files) end = std::max(end, file.to_ns);
  const std::int64_t now = std::chrono::nanoseconds{std::chrono::system_clock::now().time_since_epoch()}.count();
  return end < now - a_day_ns ? end : now;
}

Summaries summaries_of(std::span<const sources::input::Input> inputs) {
  Summaries all;
  for (std::size_t i = 0; i < inputs.size(); ++i) {
    sources::input::naming_errors(inputs[i].name, [&] {
      if (auto summary = sources::polled::summary_of(*inputs[i].open())) all.emplace(i, std::move(*summary));
    });
  }
  return all;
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
  for (auto file = all.begin(); file != all.end() && names.size() < most_shown; ++file)
    names.insert(file->second.jvm.name);
  throw InputError{"no JVM that was recorded has that --name. Among them are {}", fmt::join(names, ", ")};
}

void keep_around(Summaries& files, Stretch stretch) {
  std::set<std::pair<std::int64_t, std::int64_t>> runs;
  for (const auto& [index, file] : files) {
    if (stretch.meets(file, 0)) runs.emplace(file.origin_ns, file.jvm.pid);
  }
  std::erase_if(files, [&](const auto& entry) {
    return !runs.contains({entry.second.origin_ns, entry.second.jvm.pid}) || !stretch.meets(entry.second, context_ns);
  });
}

}  // namespace

bool choose_recorded_files(std::vector<sources::input::Input>& inputs, model::Query& query,
                           std::vector<model::Warning>& warnings) {
  if (query.names.empty() && !query.focus && query.window.is_all()) return false;
  const Summaries all = summaries_of(inputs);
  if (all.empty()) return false;
  const bool are_alone = !has_other_gc_data(inputs, all);
  Summaries chosen = all;
  std::erase_if(chosen,
                [&](const auto& entry) { return !model::matches_any_glob(query.names, entry.second.jvm.name); });
  if (are_alone && chosen.empty()) refuse_name(all);

  if (are_alone && query.focus) query.focus = on_latest_day(*query.focus, present_of(all));
  const auto stretch =
      query.focus && query.focus->is_daily ? std::nullopt : stretch_of(query.focus ? query.focus->span : query.window);
  if (are_alone && stretch) {
    const std::int64_t recorded = time_recorded(chosen, *stretch);
    if (recorded == 0) refuse_unrecorded(chosen, *stretch);
    if (query.focus && query.focus->takes_the_nearest && recorded < stretch->to - stretch->from)
      warnings.push_back(partly_recorded_note({{"recorded_ns", recorded}}));
  }
  if (stretch) keep_around(chosen, *stretch);
  std::vector<sources::input::Input> kept;
  for (std::size_t i = 0; i < inputs.size(); ++i) {
    if (!all.contains(i) || chosen.contains(i)) kept.push_back(std::move(inputs[i]));
  }
  inputs = std::move(kept);
  return are_alone && stretch && query.focus;
}

}  // namespace gcmeter::app
