#include "output/text/report.hpp"

#include <fmt/format.h>
#include <fnmatch.h>

#include <algorithm>
#include <cstring>

#include "core/cpu_table.hpp"
#include "core/groups.hpp"
#include "core/text.hpp"
#include "output/text/sections.hpp"
#include "output/text/words.hpp"

namespace gcmeter::output {
namespace {

using core::duration_text;
using model::Run;

constexpr std::size_t most_lines = 10;

std::string cpu_text(const model::Cpu& cpu, std::optional<core::WallTime> wall) {
  const std::string_view lean = leaning(cpu.bound);
  std::vector<core::CpuRow> rows{
      {0, "Process", cpu.process},
      {1, lean.empty() ? "Garbage collection" : fmt::format("Garbage collection ({})", lean), cpu.gc},
  };
  for (const model::CpuGroup& group : cpu.groups) {
    std::string label{core::groups::label(group.name)};
    if (const std::int64_t threads = group.threads.value_or(0); threads > 1) label += fmt::format(" ({})", threads);
    rows.push_back({group.gc && cpu.gc ? 2U : 1U, label, group.cpu});
  }
  return core::cpu_table(rows, wall);
}

std::string section(std::string_view title, const Run& run, const TextDetail& detail) {
  std::string text = wrap("", title) + '\n';
  if (run.cpu) text += cpu_text(*run.cpu, run.wall) + '\n';
  return text + facts_text(run, detail) + cycle_kinds_text(run.cycle_kinds);
}

std::string phases_paragraph(const Run& run) {
  return run.phases.empty() ? "" : '\n' + phase_text(run.phases);
}

struct RunCells {
  std::string name, collector, start, wall, paused, gc, peak_rss;
};

std::string run_line(const RunCells& cells) {
  return fmt::format("{} {:<10} {:>8} {:>7} {:>7} {:>7} {:>8}\n", core::align_left(cells.name, 27), cells.collector,
                     cells.start, cells.wall, cells.paused, cells.gc, cells.peak_rss);
}

/// The names of a build's classes differ at their ends.
std::string run_name(const Run& run, std::size_t index) {
  const model::Subject& subject = run.subject;
  const std::string number = fmt::format("{} ", subject.pid.value_or(static_cast<int>(index) + 1));
  const std::string name = subject.name.value_or(
      subject.origin.value_or(run.sources.empty() ? "-" : run.sources.front().file.value_or("-")));
  return number + core::shorten_start(core::printable(name), 27 - number.size());
}

std::string runs_list(const std::vector<Run>& runs) {
  const auto paused = [](const Run* run) { return run->pauses ? run->pauses->total : std::nullopt; };
  const auto gc_cpu = [](const Run* run) { return run->cpu ? run->cpu->gc : std::nullopt; };
  const auto time = [](const auto& known) { return known ? duration_text(known->ns()) : "-"; };
  std::vector<const Run*> shown;
  shown.reserve(runs.size());
  for (const Run& run : runs) shown.push_back(&run);
  std::ranges::sort(shown, std::greater{}, [&](const Run* run) { return std::pair{gc_cpu(run), paused(run)}; });
  shown.resize(std::min(shown.size(), most_lines));
  std::ranges::sort(shown);

  std::string text = run_line({"Run", "Collector", "From UTC", "Wall", "Paused", "GC CPU", "Peak RSS"});
  for (const Run* run : shown) {
    const model::CollectorTraits traits = model::traits_of(run->subject.collector);
    text +=
        run_line({run_name(*run, static_cast<std::size_t>(run - runs.data())),
                  std::string{traits.title.empty() ? "-" : traits.title},
                  run->start_time ? date_text(*run->start_time).substr(11, 8) : "-", time(run->wall), time(paused(run)),
                  time(gc_cpu(run)), run->peak_rss_bytes ? core::size_text(*run->peak_rss_bytes) : "-"});
  }
  const std::string rest =
      runs.size() > shown.size() ? fmt::format("{} more spent less on GC.\n", runs.size() - shown.size()) : "";
  return text + rest;
}

std::string command_text(const model::Command& command, const Run& total) {
  std::string text;
  const core::CpuTime whole = command.cpu.value_or(core::CpuTime{});
  const core::CpuTime elsewhere = whole - (total.cpu ? total.cpu->process : core::CpuTime{});
  if (elsewhere.ns() > whole.ns() / 100) {
    text += fact("Other CPU", duration_text(elsewhere.ns()) + " in launchers, other programs and exiting");
  }
  if (command.failure) text += fact("Failed", *command.failure);
  if (command.signal)
    return text + fact("Ended by", fmt::format("signal {} ({})", *command.signal, ::strsignal(*command.signal)));
  return command.exit_status == 0 ? text : text + fact("Exit status", std::to_string(command.exit_status));
}

/// The run beside which all the others are as brief as a launcher. Null if there is none.
const Run* main_run_of(const model::Profile& profile) {
  constexpr std::int64_t times_as_long = 10;
  const Run& longest = *std::ranges::max_element(profile.runs, {}, &Run::wall);
  WallTime others;
  for (const Run& run : profile.runs) {
    if (!run.wall || (&run != &longest && !run.diagnosis.findings.empty())) return nullptr;
    if (&run != &longest) others += *run.wall;
  }
  return profile.command && times_as_long * others.ns() <= longest.wall.value_or(WallTime{}).ns() ? &longest : nullptr;
}

std::string brief_runs_fact(const model::Profile& profile, const Run& main) {
  const Run& first = profile.runs.at(&main == profile.runs.data() ? 1 : 0);
  const std::string name = first.subject.name.value_or("a JVM");
  const std::string more = profile.runs.size() > 2 ? fmt::format(", and {} more", profile.runs.size() - 2) : "";
  return fact("Also ran", fmt::format("{} for {}{}", name, duration_text(first.wall.value_or(WallTime{}).ns()), more));
}

std::string several_runs_text(const model::Profile& profile, bool all) {
  const std::vector<Run>& runs = profile.runs;
  const Run& total = profile.total;
  if (const Run* main = all ? nullptr : main_run_of(profile))
    return section(heading(*main), *main, {}) + brief_runs_fact(profile, *main);
  std::string text;
  if (all) {
    for (const Run& run : runs) text += section(heading(run), run, {.all = true}) + phases_paragraph(run) + '\n';
  } else {
    text += runs_list(runs) + '\n';
  }
  const bool is_one_command = profile.command && profile.command->cpu;
  const bool jvms = model::traits_of(total.subject.runtime).is_jvm;
  std::string_view noun = jvms ? "JVMs" : "processes";
  if (!is_one_command) noun = "runs";
  const auto summed = std::ranges::count(runs, false, &Run::may_repeat);
  text += section(
      fmt::format("{} {} {}", summed == std::ssize(runs) ? "All" : fmt::format("{} of the", summed), runs.size(), noun),
      total, {.all = all, .stops_may_overlap = is_one_command});
  return text;
}

std::string what_all_adds(const model::Profile& profile) {
  const Run& total = profile.total;
  std::vector<std::string_view> more;
  if (profile.runs.size() > 1) more.emplace_back("each run in full");
  if (!total.phases.empty()) more.emplace_back("the phases");
  if (!total.triggers.empty()) more.emplace_back("the triggers");
  if (total.heap && !total.heap->pools.empty()) more.emplace_back("the pools");
  if (total.pauses && total.pauses->p50) more.emplace_back("more percentiles");
  if (more.empty()) return "";
  const std::string_view last = more.back();
  more.pop_back();
  return '\n' + wrap("", fmt::format("--all adds {}{}{}.", fmt::join(more, ", "), more.empty() ? "" : " and ", last));
}

}  // namespace

std::string profile_text(const model::Profile& profile, bool all) {
  const std::vector<Run>& runs = profile.runs;
  const Run& total = profile.total;
  std::string text = runs.size() <= 1 ? section(heading(total), total, {.all = all}) : several_runs_text(profile, all);
  if (const std::string end = profile.command ? command_text(*profile.command, total) : ""; !end.empty())
    text += (cycle_kinds_text(total.cycle_kinds).empty() ? "" : "\n") + end;
  text += contents_text(total, all);
  if (all) text += pools_text(total);
  if (all || total.ending == model::Ending::killed_for_memory)
    text += memory_tables(runs.size() == 1 ? runs[0] : total);
  if (all) text += phases_paragraph(total);
  text += allocation_text(total, all) + findings_text(total, all);
  if (!profile.total.warnings.empty()) text += '\n';
  for (const model::Warning& warning : profile.total.warnings) text += note_text(warning);
  return requests_text(total) + verdict_text(profile) + text + (all ? "" : what_all_adds(profile));
}

std::string cycle_kinds_text(std::span<const model::CycleKind> kinds) {
  if (kinds.empty() || (kinds.size() == 1 && !kinds[0].objects)) return "";
  const auto row = [](std::string_view name, const auto& count, const auto& paused, const auto& longest,
                      const auto& objects) {
    return fmt::format("{} {:>9} {:>9} {:>9} {:>17}\n", core::align_left(core::shorten(core::printable(name), 30), 30),
                       count, paused, longest, objects);
  };
  std::string text = '\n' + row("Collections", "Count", "Paused", "Max", "Objects collected");
  for (const model::CycleKind& kind : kinds) {
    text += row(kind.name, kind.count, core::duration_text(kind.paused.ns()),
                kind.longest ? core::duration_text(kind.longest->ns()) : "-",
                kind.objects ? std::to_string(*kind.objects) : "-");
  }
  return text;
}

std::string note_text(const model::Warning& warning) {
  // A long command has a line of its own, so that it can be pasted.
  constexpr std::string_view command = "`jcmd ";
  constexpr std::size_t least_long = 40;
  std::string text;
  std::string_view rest = warning.message;
  for (std::size_t start = rest.find(command); start != std::string_view::npos; start = rest.find(command)) {
    const std::size_t end = rest.find('`', start + 1);
    if (end == std::string_view::npos || end - start < least_long) break;
    text += wrap(text.empty() ? "Note: " : "      ", rest.substr(0, start));
    text += "        " + core::printable(rest.substr(start + 1, end - start - 1)) + '\n';
    rest.remove_prefix(end + 1);
  }
  return rest.empty() && !text.empty() ? text : text + wrap(text.empty() ? "Note: " : "      ", rest);
}

std::string counters_text(const model::Counters& counters, const std::string& glob) {
  struct Shown {
    std::string operator()(std::int64_t number) const { return std::to_string(number); }
    std::string operator()(const std::string& text) const { return '"' + core::printable(text) + '"'; }
    std::string operator()(const std::vector<std::int64_t>& numbers) const {
      return fmt::format("{}", fmt::join(numbers, ","));
    }
  };
  std::string text;
  for (const auto& [name, value] : counters.values) {
    if (::fnmatch(glob.c_str(), name.c_str(), 0) != 0) continue;
    text += fmt::format("{}={}\n", core::printable(name), std::visit(Shown{}, value));
  }
  return text;
}

}  // namespace gcmeter::output
