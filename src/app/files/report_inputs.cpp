#include "app/files/report_inputs.hpp"

#include <algorithm>
#include <filesystem>
#include <map>
#include <set>

#include "analysis/diagnose/conclude.hpp"
#include "analysis/events/run_collector.hpp"
#include "analysis/live/live_run.hpp"
#include "analysis/merge/add_up.hpp"
#include "analysis/merge/same_run.hpp"
#include "analysis/merge/snapshots.hpp"
#include "app/or_throw.hpp"
#include "core/parse.hpp"
#include "model/sums.hpp"
#include "sources/formats.hpp"
#include "sources/heap_dump/reader.hpp"
#include "sources/histogram/histogram.hpp"
#include "sources/hsperf/decode.hpp"
#include "sources/logs/read_logs.hpp"
#include "sources/profile/reader.hpp"
#include "sources/requests/reader.hpp"

namespace gcmeter::app {
namespace {

namespace input = sources::input;
using analysis::RecordedRun;

const model::NoteKind files_skipped_note{"files_skipped",
                                         "Some of the files hold no GC data. Check that you meant to give them.",
                                         "No GC data that gcmeter reads is in {files}."};

model::Run read_counters(const input::Input& file, input::Stream& stream) {
  const std::string_view bytes = stream.peek(sources::hsperf::size_limit + 1);
  if (bytes.size() > sources::hsperf::size_limit) throw InputError{"larger than the limit for hsperfdata"};
  const model::Counters counters = or_throw(sources::hsperf::decode(bytes));
  if (const auto& damage = counters.damage) throw InputError{"{}", *damage};
  model::Run run = analysis::counters_run(counters);
  if (!run.pauses && !run.safepoints) throw InputError{"its counters have no GC data"};
  run.sources = {{model::SourceKind::hsperfdata, std::string{core::base_name(file.name)}, std::nullopt, file.name}};
  return run;
}

/// The inputs, sorted by what they are. Those that are small are read at once.
struct SortedInputs {
  /// By format, from the last in the table.
  std::map<const sources::Format*, std::vector<input::Input>, std::greater<>> with_events;
  FileContents contents;

  void add_summary(model::Run run, std::optional<std::size_t> profile) {
    const bool is_of_recording = std::ranges::all_of(
        run.sources, [](const model::Source& source) { return source.kind == model::SourceKind::jfr; });
    contents.runs.push_back({.run = {std::move(run)},
                             .start_is_rough = is_of_recording,
                             .number = contents.runs.size(),
                             .profile = profile});
  }

  void add_profile(const std::string& file, model::Profile profile) {
    for (const model::Run& run : profile.runs.empty() ? std::span{&profile.total, 1} : profile.runs)
      add_summary(run, contents.profiles.size());
    contents.profiles.push_back({file, std::move(profile)});
  }

  void add_snapshots(const input::Input& file, std::vector<model::HeapContents> snapshots) {
    for (model::HeapContents& each : snapshots) {
      each.snapshots.front().file = core::base_name(file.name);
      contents.snapshots.push_back(std::move(each));
    }
  }

  void add(const input::Input& file, const model::Query& query) {
    const auto stream = file.open();
    const sources::Format& format = sources::format_of(*stream);
    if (format.holds == sources::Format::Holds::events) return with_events[&format].push_back(file);
    if (format.holds == sources::Format::Holds::histograms)
      return add_snapshots(file, sources::histogram::read(*stream));
    if (format.holds == sources::Format::Holds::heap_dump) {
      const auto progress = [&](std::string_view step) {
        if (query.on_progress) query.on_progress(fmt::format("{}: {}", core::base_name(file.name), step));
      };
      return add_snapshots(file, {sources::heap_dump::read_dump(file, progress)});
    }
    if (!query.window.is_all())
      throw InputError{"it holds only sums, so --from and --to need the original log or recording"};
    if (query.tracer || query.rows)
      throw InputError{"it holds only sums, so --{} needs the original log or recording", query.rows ? "csv" : "trace"};
    if (format.holds == sources::Format::Holds::counters)
      return add_summary(read_counters(file, *stream), std::nullopt);
    for (model::Profile& profile : sources::profile::read(*stream, file.name))
      add_profile(file.name, std::move(profile));
  }

  /// Returns whether there was any run, in the window or not.
  bool read_events(const analysis::RunBuilder::Setting& setting) {
    const bool is_alone =
        contents.runs.empty() && with_events.size() == 1 && !setting.query.focus && !setting.query.gc_id;
    bool saw_a_run = false;
    model::Names names;
    for (const auto& [format, files] : with_events) {
      analysis::RunCollector builder{setting};
      if (is_alone && !setting.query.keeps_every_run) builder.allow_abridging();
      append_new(contents.without_data,
                 format->log
                     ? sources::logs::read_logs(*format->log, files, setting.query.stream_fields, builder, names)
                     : format->read(files, builder, names));
      std::ranges::move(builder.take_runs(), std::back_inserter(contents.runs));
      contents.rest = builder.rest();
      saw_a_run |= builder.saw_a_run();
    }
    return saw_a_run;
  }
};

std::string first_few(const std::vector<std::string>& names, bool whole) {
  std::vector<std::string_view> shown;
  for (std::size_t i = 0; i < std::min<std::size_t>(names.size(), 5); ++i)
    shown.push_back(whole ? names[i] : core::base_name(names[i]));
  return fmt::format("{}{}", fmt::join(shown, ", "), names.size() > shown.size() ? " and others" : "");
}

void keep_named_runs(FileContents& contents, std::span<const std::string> globs) {
  const auto is_other = [globs](const RecordedRun& each) {
    return !model::matches_any_glob(globs, each.run.subject.name.value_or(""));
  };
  if (std::erase_if(contents.runs, is_other) == 0) return;
  if (contents.runs.empty()) throw InputError{"no run has that --name. A GC log does not say what its JVM was called"};
  // What a profile says of its whole command no longer holds.
  contents.profiles.clear();
}

/// The command of one of the profiles, and a failed one if there is any. Its CPU time is kept only if the runs are all
/// its own.
std::optional<model::Command> command_of(std::span<const FileContents::Saved> saved, std::size_t runs) {
  std::optional<model::Command> chosen;
  for (const auto& [file, profile] : saved) {
    if (!profile.command || (chosen && (chosen->failed() || (!profile.command->failed() && chosen->cpu)))) continue;
    chosen = profile.command;
    if (std::max<std::size_t>(profile.runs.size(), 1) != runs) chosen->cpu.reset();
  }
  return chosen && (chosen->cpu || chosen->failed()) ? chosen : std::nullopt;
}

/// What saved profiles know of a whole command, beyond its runs.
void keep_top_level(std::span<const FileContents::Saved> saved, model::Profile& joined) {
  joined.was_saved = !saved.empty();
  joined.command = command_of(saved, joined.runs.size());
  for (const auto& [file, profile] : saved) {
    for (const model::Warning& warning : profile.total.warnings) {
      const auto has_it = [&](const model::Run& run) { return std::ranges::count(run.warnings, warning) > 0; };
      if (std::ranges::none_of(profile.runs, has_it)) append_new(joined.total.warnings, {warning});
    }
    const auto cpu = joined.command.value_or(model::Command{}).cpu;
    if (!cpu || profile.command.value_or(model::Command{}).cpu != cpu) continue;
    joined.parameters = profile.parameters;
    joined.saved_by = profile.saved_by;
    joined.total.start_time = profile.total.start_time;
    joined.total.wall = profile.total.wall;
    analysis::gather_worst_stops(joined);
  }
}

}  // namespace

std::vector<std::string> files_at(std::span<const std::string> paths) {
  std::vector<std::string> files;
  for (const std::string& path : paths) {
    std::error_code not_a_folder;
    const std::filesystem::directory_iterator entries{path, not_a_folder};
    std::set<std::string> inside;
    std::error_code ignored;
    for (const std::filesystem::directory_entry& entry : entries) {
      if (!entry.path().filename().string().starts_with('.') && entry.is_regular_file(ignored))
        inside.insert(entry.path());
    }
    if (not_a_folder && std::filesystem::is_directory(path, ignored))
      throw InputError{"{}: the folder cannot be read: {}", path, not_a_folder.message()};
    if (not_a_folder) inside.insert(path);
    if (inside.empty()) throw InputError{"{} has no files", path};
    files.insert(files.end(), inside.begin(), inside.end());
  }
  return files;
}

model::RequestLog read_requests(model::RequestFiles files) {
  files.paths = files_at(files.paths);
  return sources::requests::read(files);
}

FileContents read_inputs(std::span<const input::Input> inputs, const model::Query& query) {
  SortedInputs sorted;
  FileContents& contents = sorted.contents;
  for (const input::Input& file : inputs) {
    try {
      input::naming_errors(file.name, [&] { sorted.add(file, query); });
    } catch (const InputError&) {
      // An archive for a support ticket holds all sorts.
      if (!file.from_archive || inputs.size() == 1 || !query.window.is_all()) throw;
      contents.without_data.push_back(file.name);
    }
  }
  analysis::Landmarks landmarks;
  for (const RecordedRun& summary : contents.runs) landmarks.add(summary.number, summary.run);
  const bool saw_a_run =
      sorted.read_events({.query = query, .landmarks = contents.runs.empty() ? nullptr : &landmarks});
  if (contents.runs.size() > analysis::most_runs) throw InputError{"more than {} runs, the limit", analysis::most_runs};
  if (contents.runs.empty() && saw_a_run) {
    throw InputError{"nothing lies between --from and --to. A time such as 90s counts from the start of each run"};
  }
  if (contents.runs.empty() && contents.snapshots.empty()) {
    if (contents.without_data.empty() && !inputs.empty()) contents.without_data.push_back(inputs.front().name);
    throw InputError{
        "no GC data in {}. gcmeter reads the GC logs of HotSpot (-Xlog:gc*) and OpenJ9 (-verbose:gc), JFR recordings "
        "with GC events, hsperfdata, heap dumps, class histograms and its own profiles",
        inputs.empty() ? "an empty archive" : first_few(contents.without_data, true)};
  }
  keep_named_runs(contents, query.names);
  return std::move(contents);
}

bool holds_gc_data(const input::Input& file) {
  try {
    return sources::format_of(*file.open()).holds == sources::Format::Holds::heap_dump ||
           !read_inputs({&file, 1}, {}).runs.empty();
  } catch (const InputError&) {
    return false;
  }
}

model::Profile combine(FileContents contents, std::span<const model::Budget> goals) {
  const bool is_one_profile =
      contents.profiles.size() == 1 && contents.snapshots.empty() &&
      std::ranges::all_of(contents.runs, [](const RecordedRun& each) { return each.profile.has_value(); });
  model::Profile profile;
  if (is_one_profile) {
    // It keeps its own sums, since its runs alone do not have all that went into them.
    profile = std::move(contents.profiles.front().profile);
    for (model::Run& run : profile.runs) run = analysis::finished({std::move(run)}, goals);
    if (!profile.total.costs) profile.total.costs = analysis::add_up(profile.runs).total.costs;
  } else {
    std::vector<model::MeasuredRun> runs = analysis::distinct_runs(std::move(contents.runs));
    analysis::add_snapshots(std::move(contents.snapshots), runs);
    profile = analysis::add_up(analysis::finished(std::move(runs), goals));
    keep_top_level(contents.profiles, profile);
  }
  model::add_phases(profile.total.phases, contents.rest.phases);
  append_new(profile.total.warnings, contents.rest.warnings);
  if (!contents.without_data.empty()) {
    profile.total.warnings.push_back(files_skipped_note({{"files", first_few(contents.without_data, false)}}));
  }
  analysis::conclude(profile);
  return profile;
}

}  // namespace gcmeter::app
