#include "output/text.hpp"

#include <fmt/format.h>
#include <fnmatch.h>

#include <algorithm>
#include <cstring>

#include "core/cpu_table.hpp"
#include "core/groups.hpp"
#include "core/parse.hpp"
#include "core/text.hpp"

namespace gcmeter::output {
namespace {

using core::duration_text;
using model::Bound;
using model::Run;

constexpr std::size_t width = 80;
/// Beyond this many runs, each gets a line instead of a table.
constexpr std::size_t most_tables = 3;
constexpr std::size_t most_lines = 20;

/// `text` in lines of the full width, with `lead` before the first and as many spaces before the others.
std::string wrap(std::string_view lead, std::string_view text) {
  const std::string safe = core::printable(text);
  std::string_view rest = safe;
  std::string result;
  std::string line{lead};
  for (auto word = core::take_word(rest); !word.empty(); word = core::take_word(rest)) {
    if (line.size() > lead.size() && core::columns(line) + 1 + core::columns(word) > width) {
      result += line + '\n';
      line.assign(lead.size(), ' ');
    }
    if (line.size() > lead.size()) line += ' ';
    line += core::shorten(word, width - lead.size());
  }
  return result + line + '\n';
}

std::string fact(std::string_view label, std::string_view text) {
  return wrap(core::align_left(label, 14), text);
}

std::string counted(std::int64_t count, std::string_view noun) {
  return fmt::format("{} {}{}", count, noun, count == 1 ? "" : "s");
}

std::string collector_text(const model::Subject& subject) {
  if (!subject.collector) return "collector unknown";
  const bool has_modes =
      subject.collector == model::Collector::zgc || subject.collector == model::Collector::shenandoah;
  return fmt::format("{}{}", has_modes && subject.generational == true ? "generational " : "",
                     model::names_of(*subject.collector).title);
}

std::string heading(const model::Subject& subject) {
  std::string text = subject.name.value_or("process");
  if (subject.pid) text += fmt::format(" (pid {})", *subject.pid);
  if (subject.runtime == model::Runtime::hotspot) {
    text += ": " + (subject.version ? "JDK " + *subject.version + ", " : "") + collector_text(subject);
  }
  return subject.runtime == model::Runtime::boehm ? text + ": Boehm GC" : text;
}

std::string_view leaning(std::optional<Bound> bound) {
  if (bound == Bound::upper) return "at most";
  return bound == Bound::lower ? "at least" : "";
}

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

std::string share_of_wall(core::WallTime time, const Run& run) {
  // The stops of several processes may overlap.
  if (!run.subject.pid) return "";
  const auto share = core::ratio(time, run.wall.value_or(core::WallTime{}));
  return share ? fmt::format(" ({}% of wall time)", core::percent(share)) : "";
}

std::string longest_text(std::optional<core::WallTime> longest) {
  return longest ? ", the longest " + duration_text(longest->ns()) : "";
}

std::string pauses_text(const Run& run) {
  if (!run.pauses || !run.pauses->count || !run.pauses->total) return "unknown";
  if (run.pauses->count == 0 && run.pauses->bound == Bound::exact) return "none";
  return fmt::format("{} {}, lasting {}{}{}", leaning(run.pauses->bound), *run.pauses->count,
                     duration_text(run.pauses->total->ns()), share_of_wall(*run.pauses->total, run),
                     longest_text(run.pauses->max));
}

std::string safepoints_text(const Run& run) {
  if (!run.safepoints) return "unknown";
  const auto& [count, stopped, reach] = *run.safepoints;
  if (count == 0) return "none";
  std::string text = std::to_string(count);
  if (stopped) text += fmt::format(", lasting {}{}", duration_text(stopped->ns()), share_of_wall(*stopped, run));
  if (reach) text += fmt::format(", {} to reach", duration_text(reach->ns()));
  return text;
}

std::string figures_text(const Run& run) {
  std::string text = run.cpu ? cpu_text(*run.cpu, run.wall) + '\n' : "";
  if (run.wall) {
    const std::string cpus = run.cpus ? ", with " + counted(*run.cpus, "CPU") + " available" : "";
    text += fact("Wall time", duration_text(run.wall->ns()) + cpus);
  }
  const bool jvm = run.subject.runtime == model::Runtime::hotspot;
  if (run.pauses || run.subject.runtime != model::Runtime::native) text += fact("Pauses", pauses_text(run));
  if (run.safepoints || jvm) text += fact("Safepoints", safepoints_text(run));
  if (run.stalls && run.stalls->count > 0) {
    text += fact("Stalls", fmt::format("{}, lasting {}{}", run.stalls->count, duration_text(run.stalls->total.ns()),
                                       longest_text(run.stalls->max)));
  }
  text += fact("Peak RSS", run.peak_rss_bytes ? core::size_text(*run.peak_rss_bytes) : "unknown");
  if (const auto wait = run.cpu ? model::gc_run_queue(*run.cpu) : std::nullopt) {
    text += fact("GC waited", duration_text(wait->ns()) + " for a CPU, summed over its threads");
  }
  return text;
}

std::string section(std::string_view title, const Run& run) {
  return wrap("", title) + '\n' + figures_text(run);
}

std::string run_line(std::string_view pid, std::string_view name, std::string_view collector, std::string_view cpu,
                     std::string_view gc) {
  return fmt::format("{:>7}  {} {:<23} {:>9} {:>9}\n", pid, core::align_left(core::shorten(name, 26), 26), collector,
                     cpu, gc);
}

std::string runs_list(const std::vector<Run>& runs) {
  const auto process_cpu = [](const Run* run) { return run->cpu ? std::optional{run->cpu->process} : std::nullopt; };
  const auto seconds = [](std::optional<core::CpuTime> time) { return time ? core::fixed(time->seconds(), 3) : "-"; };
  std::vector<const Run*> largest;
  largest.reserve(runs.size());
  for (const Run& run : runs) largest.push_back(&run);
  std::ranges::sort(largest, std::greater{}, process_cpu);
  largest.resize(std::min(largest.size(), most_lines));

  std::string text = run_line("pid", "name", "collector", "CPU s", "GC CPU s");
  for (const Run* run : largest) {
    const model::Subject& subject = run->subject;
    text += run_line(subject.pid ? std::to_string(*subject.pid) : "-", core::printable(subject.name.value_or("-")),
                     subject.collector ? collector_text(subject) : "-", seconds(process_cpu(run)),
                     seconds(run->cpu ? run->cpu->gc : std::nullopt));
  }
  const std::string rest =
      runs.size() > largest.size() ? fmt::format("{} more used less CPU. ", runs.size() - largest.size()) : "";
  return text + rest + "--all prints a table for each.\n";
}

std::string command_text(const model::Command& command, const Run& total) {
  std::string text;
  const core::CpuTime elsewhere = command.cpu - (total.cpu ? total.cpu->process : core::CpuTime{});
  if (elsewhere.ns() > command.cpu.ns() / 100) {
    text += fact("Other CPU", duration_text(elsewhere.ns()) + " in launchers, other programs and exiting");
  }
  if (command.signal)
    return text + fact("Ended by", fmt::format("signal {} ({})", *command.signal, ::strsignal(*command.signal)));
  return command.exit_status == 0 ? text : text + fact("Exit status", std::to_string(command.exit_status));
}

}  // namespace

std::string profile_text(const model::Profile& profile, bool all) {
  const std::vector<Run>& runs = profile.runs;
  std::string text;
  if (runs.size() <= 1) {
    text = section(heading(profile.total.subject), profile.total);
  } else {
    if (all || runs.size() <= most_tables) {
      for (const Run& run : runs) text += section(heading(run.subject), run) + '\n';
    } else {
      text += runs_list(runs) + '\n';
    }
    const bool jvms = profile.total.subject.runtime == model::Runtime::hotspot;
    text += section(fmt::format("All {} {}", runs.size(), jvms ? "JVMs" : "processes"), profile.total);
  }
  if (profile.command) text += command_text(*profile.command, profile.total);
  if (!profile.total.warnings.empty()) text += '\n';
  for (const model::Warning& warning : profile.total.warnings) text += note_text(warning);
  return text;
}

std::string note_text(const model::Warning& warning) {
  return wrap("Note: ", warning.message);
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
