#include "core/phase_table.hpp"

#include <algorithm>
#include <cmath>
#include <initializer_list>
#include <vector>

#include "core/text.hpp"

namespace gcmeter::core {
namespace {

constexpr std::size_t line_width = 80;
constexpr std::size_t phase_label_width = 32;
constexpr std::size_t cell_width = 8;

template <class Tag>
std::string cell(Duration<Tag> time) {
  return duration_text(time.ns());
}

std::string each_worker(const std::vector<std::optional<WorkerFigures>>& workers) {
  constexpr std::size_t per_line = (line_width - phase_label_width) / cell_width;
  std::string text;
  for (std::size_t i = 0; i < workers.size(); ++i) {
    if (i % per_line == 0) text += align_left(i == 0 ? "    each worker" : "", phase_label_width);
    const auto& worker = workers[i];
    text += align_right(worker ? cell(worker->time) : "-", cell_width);
    if (i % per_line == per_line - 1 || i + 1 == workers.size()) text += '\n';
  }
  return text;
}

}  // namespace

std::string table_line(std::size_t depth, std::string_view label, std::initializer_list<std::string> cells) {
  const std::string indented = std::string(2 * std::min<std::size_t>(depth, 8), ' ') + printable(label);
  // Phases often differ only at the end of their names, so a long one gets a line of its own.
  std::string text = columns(indented) > phase_label_width
                         ? shorten(indented, line_width) + '\n' + std::string(phase_label_width, ' ')
                         : align_left(indented, phase_label_width);
  for (const std::string& cell : cells) text += ' ' + align_right(cell, cell_width - 1);
  return text.erase(text.find_last_not_of(' ') + 1) + '\n';
}

std::string count_text(std::int64_t count) {
  if (count < 10'000'000) return std::to_string(count);
  const auto millions = static_cast<double>(count) / 1e6;
  return millions < 10'000 ? fixed(millions, 1) + 'M' : fixed(millions / 1e3, 0) + 'G';
}

std::string summary_heading(std::string_view title) {
  return table_line(0, title, {"Count", "Total", "Mean", "p50", "p99", "Max"});
}

std::string summary_line(std::size_t depth, std::string_view label, const std::optional<Summary<WallTime>>& time) {
  if (!time) return table_line(depth, label, {"-", "-", "-", "-", "-", "-"});
  return table_line(depth, label,
                    {count_text(time->count), cell(time->total), cell(time->mean), cell(time->p50), cell(time->p99),
                     cell(time->max)});
}

std::string phase_table(std::span<const PhaseFigures> phases, PhaseColumns columns) {
  if (phases.empty()) return "";
  const bool brief = columns == PhaseColumns::total_only;
  const auto total_line = [brief](std::size_t depth, std::string_view label, const std::string& total) {
    return brief ? table_line(depth, label, {total}) : table_line(depth, label, {"", total});
  };
  std::string text = brief ? table_line(0, "Phase", {"Time"}) : summary_heading("Phase");
  std::vector<const PhaseFigures*> open;
  const auto close_down_to = [&](std::size_t depth) {
    for (; !open.empty() && open.back()->depth >= depth; open.pop_back()) {
      if (const auto& other = open.back()->other) text += total_line(open.back()->depth + 1, "(other)", cell(*other));
    }
  };
  for (const PhaseFigures& phase : phases) {
    close_down_to(phase.depth);
    text += brief ? total_line(phase.depth, phase.name, phase.net ? cell(phase.net->total) : "-")
                  : summary_line(phase.depth, phase.name, phase.net);
    if (phase.gross) text += total_line(phase.depth, "(gross)", cell(*phase.gross));
    open.push_back(&phase);
  }
  close_down_to(0);
  return text;
}

std::string worker_table(std::span<const PhaseFigures> phases) {
  std::string text;
  for (const PhaseFigures& phase : phases) {
    if (!phase.workers) continue;
    const std::string parallelism = phase.parallelism ? fixed(phase.parallelism, 2) + 'x' : "-";
    text += table_line(0, phase.name, {"", "", "", cell(*phase.workers), "", parallelism});
    for (const PartFigures& part : phase.parts) {
      text += table_line(1, part.name,
                         {cell(part.min), cell(part.mean), cell(part.max), cell(part.sum.total),
                          part.items > 0 ? count_text(part.items) : ""});
      text += each_worker(part.workers);
    }
  }
  return text.empty() ? "" : table_line(0, "Workers", {"Min", "Mean", "Max", "Sum", "Items", "Par."}) + text;
}

std::string utilisation_text(std::span<const Utilisation> utilisation) {
  std::string text;
  for (const auto& [window, minimum] : utilisation) {
    if (!text.empty()) text += ", ";
    // Rounded down, so that 100% means no pause at all.
    text += std::to_string(window.ns() / 1'000'000) + " ms " + fixed(std::floor((minimum * 100) + 1e-9), 0) + '%';
  }
  return text;
}

}  // namespace gcmeter::core
