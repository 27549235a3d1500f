#include "output/top/table.hpp"

#include <boost/algorithm/string/predicate.hpp>
#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <ranges>

#include "core/groups.hpp"
#include "core/text.hpp"
#include "model/vocabulary.hpp"
#include "output/text/report.hpp"
#include "output/text/words.hpp"

namespace gcmeter::output {
namespace {

using model::Load;
using Number = std::optional<double>;

constexpr std::size_t least_name_width = 12;

std::string size_text(Number bytes) {
  return bytes ? core::size_text(static_cast<std::int64_t>(*bytes)) : "-";
}

std::string container_of(const Load& load) {
  const std::string& id = load.process->placement.container_id;
  if (id.starts_with("pid:[")) return id.substr(5, id.size() - 6);
  return id.size() == 64 ? id.substr(0, 12) : id;
}

std::string collector_of(const Load& load) {
  const model::Subject& subject = load.process->subject;
  if (!model::traits_of(subject.runtime).is_jvm)
    return subject.runtime == model::Runtime::boehm ? "boehm" : subject.host_name.value_or("libgcmeter");
  if (const auto traits = model::traits_of(subject.collector); subject.generational == true && traits.has_modes())
    return std::string{traits.generational_word};
  return subject.collector ? std::string{model::word_for(*subject.collector)} : "";
}

Number share_of_limit(const Load& load) {
  const model::Memory& memory = load.process->memory;
  if (!memory.container || !memory.limit) return std::nullopt;
  return static_cast<double>(memory.container->held()) / static_cast<double>(*memory.limit);
}

std::string finding_of(const Load& load) {
  return load.process->diagnosis.findings.empty() ? "" : load.process->diagnosis.findings.front().code;
}

std::string options_of(const model::Finding& finding) {
  return fmt::format("{}", fmt::join(finding.options, " "));
}

/// Every column but GC_HISTORY has either a text or a number.
struct Column {
  std::string_view heading;
  std::size_t width;
  int rank;  ///< In a narrow terminal, the column with the highest is dropped first.
  std::string (*text)(const Load&) = nullptr;
  Number (*number)(const Load&) = nullptr;
  std::string (*format)(Number) = core::percent;
};

constexpr auto columns = std::to_array<Column>({
    {"PID", 7, 0, nullptr, [](const Load& load) -> Number { return load.process->pid; },
     [](Number pid) { return core::fixed(pid, 0); }},
    {"CONTAINER", 12, 9, container_of},
    {"JDK", 9, 11,
     [](const Load& load) {
       const std::string version =
           load.process->subject.version.value_or(load.process->subject.host_version.value_or(""));
       return version.substr(0, version.find_first_of("-+"));
     }},
    {"COLLECTOR", 10, 5, collector_of},
    {"CPU%", 6, 2, nullptr, [](const Load& load) { return load.cpu; }},
    {"GC_CPU%", 8, 1, nullptr, [](const Load& load) { return load.gc_cpu; }},
    {"SHARE%", 7, 3, nullptr, [](const Load& load) { return load.gc_share; }},
    {"PAUSE%", 7, 8, nullptr, [](const Load& load) { return load.paused; }},
    {"STOP%", 6, 4, nullptr, [](const Load& load) { return load.stopped; }},
    {"WAIT%", 6, 7, nullptr, [](const Load& load) { return load.run_queue; }},
    {"THROT%", 7, 10, nullptr, [](const Load& load) { return load.throttled; }},
    {"HEAP", 9, 6, nullptr, [](const Load& load) -> Number { return load.process->heap.used; }, size_text},
    {"HEAP_MAX", 9, 13, nullptr, [](const Load& load) -> Number { return load.process->heap.max; }, size_text},
    {"RSS", 9, 14, nullptr, [](const Load& load) -> Number { return load.process->memory.resident; }, size_text},
    {"LIMIT%", 7, 15, nullptr, share_of_limit},
    {"GC_HISTORY", 12, 12},
    {"FINDING", 20, 4, finding_of},
    {"NAME", 0, 0, [](const Load& load) { return load.process->subject.name.value_or(""); }},
});

/// It is scaled to the largest value, or at least to a tenth of a core, so that an idle process lies flat.
std::string sparkline(std::span<const double> values, std::size_t length, bool unicode) {
  constexpr std::array<std::string_view, 8> blocks{"\u2581", "\u2582", "\u2583", "\u2584",
                                                   "\u2585", "\u2586", "\u2587", "\u2588"};
  constexpr std::string_view marks = "_.-:=+*#";
  values = values.last(std::min(values.size(), length));
  const double top = values.empty() ? 1 : std::max(std::ranges::max(values), 0.1);
  std::string text;
  for (const double value : values) {
    const auto level = static_cast<std::size_t>(std::lround(7 * value / top));
    text += unicode ? blocks.at(level) : marks.substr(level, 1);
  }
  return text;
}

std::string cell(const Column& column, const Load& load, TopStyle style) {
  if (column.number) return core::align_right(column.format(column.number(load)), column.width);
  if (!column.text) return core::align_right(sparkline(load.recent_gc_cpu, column.width, style.unicode), column.width);
  std::string text = column.text(load);
  if (column.width == 0) return text;
  return core::align_left(text.empty() ? "-" : core::shorten(text, column.width), column.width);
}

std::vector<const Column*> columns_that_fit(std::span<const Load* const> rows, TopOrder order, TopStyle style) {
  const bool has_containers = std::ranges::any_of(rows, [](const Load* load) { return !container_of(*load).empty(); });
  const bool has_findings = std::ranges::any_of(rows, [](const Load* load) { return !finding_of(*load).empty(); });
  const auto rank = [&](const Column* column) {
    if (column == &columns.at(order.column)) return 0;
    return column->text == container_of && !has_containers ? 99 : column->rank;
  };
  std::vector<const Column*> shown;
  std::size_t needed = least_name_width;
  for (const Column& column : columns) {
    if (!column.text && !column.number && !style.history) continue;
    if (column.text == finding_of && rank(&column) != 0 && (!has_findings || !style.history)) continue;
    shown.push_back(&column);
    needed += column.width + 1;
  }
  while (needed > style.width) {
    const auto least_useful = std::ranges::max_element(shown, {}, rank);
    if (rank(*least_useful) == 0) break;
    needed -= (*least_useful)->width + 1;
    shown.erase(least_useful);
  }
  return shown;
}

}  // namespace

TopOrder TopOrder::by(std::string_view heading) {
  return {static_cast<std::size_t>(std::ranges::find(columns, heading, &Column::heading) - columns.begin())};
}

TopOrder TopOrder::moved(int step) const {
  TopOrder next{(column + columns.size() + static_cast<std::size_t>(step)) % columns.size()};
  if (!columns.at(next.column).text && !columns.at(next.column).number) next.column += static_cast<std::size_t>(step);
  return next;
}

std::string_view TopOrder::heading() const {
  return columns.at(column).heading;
}

std::vector<const Load*> top_rows(std::span<const Load> loads, TopOrder order, std::string_view filter) {
  std::vector<const Load*> rows;
  for (const Load& load : loads) {
    std::string words = fmt::format("{} {}", load.process->pid, load.process->placement.container_id);
    for (const Column& column : columns) words += ' ' + (column.text ? column.text(load) : "");
    if (boost::algorithm::icontains(words, filter)) rows.push_back(&load);
  }
  const Column& column = columns.at(order.column);
  std::ranges::stable_sort(rows, [&](const Load* a, const Load* b) {
    if (order.reversed) std::swap(a, b);
    if (column.text) return column.text(*a) < column.text(*b);
    return order.column == 0 ? column.number(*a) < column.number(*b) : column.number(*a) > column.number(*b);
  });
  return rows;
}

std::vector<std::string> top_table(std::span<const Load* const> rows, TopOrder order, TopStyle style) {
  std::vector<std::string> lines(rows.size() + 1);
  for (const Column* column : columns_that_fit(rows, order, style)) {
    const std::string_view gap = column->width > 0 ? " " : "";
    lines[0] += (column->text ? core::align_left : core::align_right)(column->heading, column->width).append(gap);
    for (std::size_t i = 0; i < rows.size(); ++i) lines[i + 1] += cell(*column, *rows[i], style).append(gap);
  }
  return lines;
}

std::string top_summary(const model::Host& host, std::span<const Load> loads) {
  std::string text = fmt::format("{} process{}", loads.size(), loads.size() == 1 ? "" : "es");
  double cpu = 0;
  double gc_cpu = 0;
  for (const Load& load : loads) {
    if (!load.gc_cpu) continue;
    cpu += load.cpu.value_or(0);
    gc_cpu += *load.gc_cpu;
  }
  if (cpu > 0) text += fmt::format(", GC uses {:.2f} of their {:.2f} CPUs", gc_cpu, cpu);
  if (host.denied == 0) return text;
  const auto shown = std::ranges::count(host.processes, model::CountersState::denied, &model::LiveProcess::counters);
  return text + fmt::format("; no permission to read {} in full ({} shown)", host.denied, shown);
}

std::string top_findings(std::span<const Load> loads) {
  std::string text;
  for (const Load& load : loads) {
    if (load.process->diagnosis.findings.empty()) continue;
    const model::Finding& finding = load.process->diagnosis.findings.front();
    text += wrap(fmt::format("Process {}: ", load.process->pid), finding.title + ". " + options_of(finding));
  }
  return text.empty() ? "" : '\n' + text;
}

std::vector<std::string> top_detail(const Load& load, TopStyle style) {
  const model::LiveProcess& process = *load.process;
  std::string text = heading({.subject = process.subject}) + "\n\n";
  constexpr std::string_view row = "{} {:>2} {:>7} {:>7} {:>9} {:>9}\n";
  const auto name = [](std::string_view words) { return core::align_left(core::shorten(words, 22), 22); };
  text += fmt::format(row, name("GROUP"), "GC", "CPU%", "WAIT%", "CPU_TOTAL", "THREADS");
  for (const Load::Group& group : load.groups) {
    const model::CpuGroup& totals = *group.totals;
    text += fmt::format(row, name(core::groups::label(totals.name)), totals.gc ? "*" : "", core::percent(group.cpu),
                        core::percent(group.run_queue), core::duration_text(totals.cpu.ns()),
                        core::fixed(totals.threads, 0));
  }
  text += cycle_kinds_text(process.cycle_kinds);
  text += '\n' + fact("Age", core::duration_text(process.age.ns()));
  const std::size_t history_width = std::max<std::size_t>(style.width, 16) - 15;
  if (!load.recent_gc_cpu.empty())
    text += fact("GC history", sparkline(load.recent_gc_cpu, history_width, style.unicode));
  if (process.longest_stop_at_least)
    text += fact("Longest stop",
                 "at least " + core::duration_text(process.longest_stop_at_least->ns()) + ", in the last minute");
  if (process.heap.used)
    text += fact("Heap", size_text(process.heap.used) + (process.heap.max ? " of " + size_text(process.heap.max) : ""));
  if (const model::Memory& memory = process.memory; memory.resident) {
    text += fact("Memory",
                 fmt::format("{} resident, {} threads{}{}", size_text(memory.resident), memory.threads.value_or(0),
                             memory.direct_bytes ? ", direct buffers " + size_text(memory.direct_bytes) : "",
                             memory.limit ? ", limit " + size_text(memory.limit) : ""));
  }
  if (process.cpu_limit) text += fact("CPU limit", fmt::format("{:.3g} CPUs", *process.cpu_limit));
  if (!process.placement.cgroup.empty()) text += fact("Cgroup", process.placement.cgroup);
  if (const auto& stop = process.longest_stop) {
    text += fact("Recent worst", fmt::format("{}, caused by {}", core::duration_text(stop->stopped.ns()),
                                             model::word_for(stop->cause.value_or(model::Cause::unknown))));
  }
  if (const auto& verdict = process.diagnosis.verdict) text += fact("Verdict", verdict->text);
  for (const model::Finding& finding : process.diagnosis.findings) {
    text += fact("Finding", finding.title + ". " + finding.evidence) + fact("Remedy", finding.remedy);
    if (const std::string options = options_of(finding); !options.empty()) text += fact("Options", options);
  }
  for (const model::Warning& warning : process.warnings) text += fact("Note", warning.message);

  std::vector<std::string> lines;
  for (const auto line : std::views::split(text, '\n')) lines.emplace_back(line.begin(), line.end());
  return lines;
}

}  // namespace gcmeter::output
