#include "output/text/explain.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <map>

#include "core/text.hpp"
#include "model/vocabulary.hpp"
#include "output/text/sections.hpp"
#include "output/text/words.hpp"

namespace gcmeter::output {
namespace {

using model::Step;
using model::Stop;

constexpr std::size_t label_width = 36;
constexpr std::size_t bar_width = 30;

std::string time(WallTime duration) {
  return core::duration_text(duration.ns());
}

std::string label(std::string_view name, std::int64_t depth = 0) {
  const std::string indent(2 * static_cast<std::size_t>(std::clamp<std::int64_t>(depth, 0, 8) + 1), ' ');
  return core::align_left(core::shorten(indent + core::printable(name), label_width), label_width);
}

std::size_t cells(WallTime part, WallTime whole, std::size_t all = bar_width) {
  return static_cast<std::size_t>(
      std::lround(std::clamp(core::ratio(part, whole).value_or(0), 0.0, 1.0) * static_cast<double>(all)));
}

std::string timeline_row(std::string_view name, WallTime start, WallTime duration, WallTime whole, char mark) {
  const std::size_t first = std::min(cells(start, whole), bar_width - 1);
  std::string bar(bar_width, ' ');
  const std::size_t length = std::clamp<std::size_t>(cells(duration, whole), 1, bar_width - first);
  bar.replace(first, length, length, mark);
  return fmt::format("{} {:>9}  |{}|\n", label(name), time(duration), bar);
}

std::string name_of(const Stop::Pause& pause) {
  return (pause.gc_id ? fmt::format("GC({}) ", *pause.gc_id) : "") + pause.name.value_or("Pause");
}

std::string name_of(const Stop& stop) {
  if (stop.pauses.empty()) return stop.operation.value_or("Safepoint");
  return name_of(*std::ranges::max_element(stop.pauses, {}, &Stop::Pause::duration));
}

std::string timeline(const Stop& stop) {
  WallTime at = stop.reach.value_or(WallTime{});
  std::string text = "\nTimeline\n";
  if (stop.reach) text += timeline_row("Reaching the safepoint", {}, at, stop.stopped, '.');
  for (const Stop::Pause& pause : stop.pauses) {
    text += timeline_row(name_of(pause), at, pause.duration, stop.stopped, '#');
    at += pause.duration;
  }
  const std::string rest = stop.pauses.empty() ? name_of(stop) : "Before and after the pause";
  if (at < stop.stopped) text += timeline_row(rest, at, stop.stopped - at, stop.stopped, '-');
  return stop.reach ? text : text + "  The time to reach the safepoint was not recorded.\n";
}

std::string percent(std::optional<double> share) {
  return share ? fmt::format("{:.0f}%", 100 * *share) : "";
}

std::string phase_tree(std::string_view title, const std::vector<Step>& steps, WallTime whole) {
  constexpr std::size_t short_bar = 18;
  const auto row = [&](std::string_view name, std::int64_t depth, WallTime part, std::optional<double> usual) {
    return fmt::format("{} {:>9} {:>6} {:>6}  {}", label(name, depth), time(part), percent(core::ratio(part, whole)),
                       percent(usual), std::string(cells(part, whole, short_bar), '#'));
  };
  std::string text = fmt::format("\n{} {:>9} {:>6} {:>6}\n",
                                 core::align_left(core::shorten(core::printable(title), label_width), label_width),
                                 "Time", "Share", "Usual");
  const auto add = [&text](const std::string& line) { text += line.substr(0, line.find_last_not_of(' ') + 1) + '\n'; };
  WallTime rest = whole;
  for (const Step& step : steps) {
    const bool has_rows = &step != &steps.back() && (&step + 1)->depth > step.depth;
    if (step.name == "Other" && step.depth == 0 && !has_rows) continue;
    add(row(step.workers ? "* " + step.name : step.name, step.depth, step.time(), step.usual_share));
    if (step.depth == 0 && !step.workers) rest = rest - step.time();
  }
  if (rest < whole && rest > WallTime{}) add(row("(other)", 0, rest, {}));
  const bool has_workers = std::ranges::any_of(steps, [](const Step& step) { return step.workers.has_value(); });
  return has_workers ? text + "  * is the mean of the workers.\n" : text;
}

bool is_of_g1(const std::vector<Step>& steps) {
  return std::ranges::count(steps, "Evacuate Collection Set", &Step::name) > 0;
}

std::string worker_summaries(const std::vector<Step>& steps) {
  std::string rows;
  for (const Step& step : steps) {
    if (!step.workers || step.workers->nested) continue;
    rows += fmt::format("{} {:>9} {:>9} {:>9} {:>9}\n", label(step.name), step.workers->count, time(step.workers->min),
                        time(std::min(step.time(), step.workers->max)), time(step.workers->max));
  }
  if (rows.empty()) return "";
  return fmt::format("\n{:<{}} {:>9} {:>9} {:>9} {:>9}\n", "Workers", label_width, "Count", "Min", "Mean", "Max") +
         rows + "  Each worker's own time was not recorded." +
         (is_of_g1(steps) ? " It needs -Xlog:gc+phases+task=trace" : "") + '\n';
}

std::string worker_bars(const std::vector<Step>& steps, WallTime whole) {
  constexpr std::string_view marks = "#=+*o";
  constexpr std::size_t long_bar = 54;
  std::vector<const Step*> parts;
  for (const Step& step : steps) {
    if (step.workers && !step.workers->nested && !step.workers->each.empty()) parts.push_back(&step);
  }
  if (parts.empty()) return worker_summaries(steps);
  std::ranges::stable_sort(parts, std::greater{},
                           [](const Step* step) { return std::pair{!step->is_termination(), step->time()}; });

  std::map<std::int64_t, std::pair<WallTime, std::string>> bars;
  std::vector<std::string> key;
  for (std::size_t i = 0; i < parts.size(); ++i) {
    const bool is_minor = i + 1 >= marks.size();
    const char mark = parts[i]->is_termination() ? '.' : marks[std::min(i, marks.size() - 1)];
    const std::string entry = fmt::format("{} {}", mark, is_minor && mark != '.' ? "others" : parts[i]->name);
    if (std::ranges::count(key, entry) == 0) key.push_back(entry);
    for (const model::WorkerShare& share : parts[i]->workers.value_or(model::StepWorkers{}).each) {
      auto& [total, bar] = bars[share.worker];
      total += share.duration;
      bar.resize(cells(total, whole, long_bar), mark);
    }
  }
  std::string text = "\nWorkers\n";
  for (const auto& [worker, bar] : bars)
    text += fmt::format("  Worker {:<4} {:>8}  |{:<{}}|\n", worker, time(bar.first), bar.second, long_bar);
  return text + wrap("  ", fmt::format("{}", fmt::join(key, ", ")));
}

std::string parts_text(std::string_view title, const std::vector<Step>& steps, WallTime whole) {
  return steps.empty() ? "" : phase_tree(title, steps, whole) + worker_bars(steps, whole);
}

}  // namespace

std::string stop_text(const Stop& stop) {
  std::string when = stop.at ? ", at " + core::moment_text(stop.at->ns()) : "";
  if (stop.time) when += fmt::format(" ({})", date_text(*stop.time));
  std::string text = wrap("", name_of(stop) + when) + '\n';
  text += fact("Stopped", time(stop.stopped) + (stop.operation ? ", for " + *stop.operation : ""));
  if (stop.leeway)
    text += fact("Time", fmt::format("A guess. It fell in a gap of {} between two readings.", time(*stop.leeway)));
  text += fact("Cause", fmt::format("{}{}{}", model::word_for(stop.cause.value_or(model::Cause::unknown)),
                                    stop.second_cause ? " and " : "",
                                    stop.second_cause ? model::word_for(*stop.second_cause) : ""));
  text += split_text(stop.by_work, stop.stopped);
  if (const auto& late = stop.late_thread)
    text += fact("Late thread", late->name + (late->method ? ", in " + *late->method : ""));
  std::vector<std::string> beyond_its_cause = stop.findings;
  std::erase(beyond_its_cause, model::word_for(stop.cause.value_or(model::Cause::unknown)));
  if (!beyond_its_cause.empty()) text += fact("Finding", fmt::format("{}", fmt::join(beyond_its_cause, ", ")));
  if (stop.trigger) text += fact("Trigger", *stop.trigger);
  for (const std::string& sentence : stop.evidence)
    text += fact(&sentence == stop.evidence.data() ? "Evidence" : "", sentence);
  if (stop.remedy) text += fact("Remedy", *stop.remedy);
  text += timeline(stop);
  for (const Stop::Pause& pause : stop.pauses)
    text += parts_text(stop.pauses.size() > 1 ? name_of(pause) : "Phases", pause.phases, pause.duration);
  return text;
}

std::string cycle_text(const model::Cycle& cycle, std::int64_t gc_id) {
  struct Span {
    std::optional<WallTime> start;
    WallTime duration;
    std::string name;
    char mark;
  };
  std::vector<Span> spans;
  spans.reserve(cycle.stops.size() + cycle.concurrent.size());
  for (const Stop& stop : cycle.stops) spans.push_back({stop.start, stop.stopped, name_of(stop), '#'});
  for (const model::Cycle::Phase& phase : cycle.concurrent)
    spans.push_back({phase.start, phase.duration, phase.name, '='});
  std::ranges::stable_sort(spans, {}, &Span::start);

  std::vector<std::string> sections;
  if (spans.size() > 1 || cycle.stops.empty()) {
    const WallTime first = spans.empty() ? WallTime{} : spans.front().start.value_or(WallTime{});
    WallTime whole;
    for (const Span& span : spans) whole = std::max(whole, span.start.value_or(first) + span.duration - first);
    std::string text = fmt::format("The cycle GC({}) (# stopped, = concurrent)\n", gc_id);
    for (const Span& span : spans) {
      text += span.start ? timeline_row(span.name, *span.start - first, span.duration, whole, span.mark)
                         : fmt::format("{} {:>9}\n", label(span.name), time(span.duration));
    }
    for (const model::Cycle::Phase& phase : cycle.concurrent) {
      if (phase.duration.ns() >= whole.ns() / 20) text += parts_text(phase.name, phase.parts, phase.duration);
    }
    sections.push_back(std::move(text));
  }
  for (const Stop& stop : cycle.stops) sections.push_back(stop_text(stop));
  return fmt::format("{}", fmt::join(sections, '\n' + std::string(width, '-') + '\n'));
}

std::string stops_list(std::string_view title, const std::vector<Stop>& stops) {
  constexpr std::size_t few = 5;
  if (stops.size() < 2) return "";
  std::string text = fmt::format("\n{:<{}} {:>9} {:>9}  {}\n", fmt::format("{} (--stop N)", title), label_width,
                                 "Stopped", "At", "Cause");
  for (std::size_t i = 0; i < std::min(stops.size(), few); ++i) {
    const Stop& stop = stops[i];
    text += fmt::format("{} {:>9} {:>9}  {}{}\n", label(fmt::format("{}  {}", i + 1, name_of(stop))),
                        time(stop.stopped), stop.at ? core::moment_text(stop.at->ns()) : "-",
                        model::word_for(stop.cause.value_or(model::Cause::unknown)),
                        stop.run ? fmt::format(", run {}", *stop.run + 1) : "");
  }
  return text;
}

}  // namespace gcmeter::output
