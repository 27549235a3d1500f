#include "output/text/interval_lines.hpp"

#include <fmt/chrono.h>

#include <algorithm>
#include <utility>

#include "core/groups.hpp"
#include "core/text.hpp"
#include "model/metric.hpp"

namespace gcmeter::output {
namespace {

struct Cell {
  std::string heading;
  std::string value;
};

template <class Kind>
std::string milliseconds(std::optional<core::Duration<Kind>> time, int decimals = 1) {
  return time ? core::fixed(time->seconds() * 1e3, decimals) : "-";
}

std::string count_text(std::optional<std::int64_t> count) {
  return count ? std::to_string(*count) : "-";
}

std::string mebibytes_text(std::optional<std::int64_t> bytes) {
  return bytes ? core::fixed(static_cast<double>(*bytes) / (1 << 20), 0) : "-";
}

std::string group_text(const model::Cpu& cpu, std::string_view name) {
  const auto group = std::ranges::find(cpu.groups, name, &model::CpuGroup::name);
  return group == cpu.groups.end() ? "-" : milliseconds(std::optional{group->cpu}, 0);
}

/// The local time at the end of the interval.
std::string clock_text(const model::Run& interval) {
  if (!interval.start_time) return "-";
  const auto end = *interval.start_time + std::chrono::nanoseconds{interval.wall.value_or(core::WallTime{}).ns()};
  return fmt::format("{:%T}", fmt::localtime(std::chrono::system_clock::to_time_t(end)));
}

std::string join(const std::vector<Cell>& cells, std::string Cell::* part) {
  std::string line;
  for (const Cell& cell : cells) {
    if (!line.empty()) line += ' ';
    line += core::align_right(cell.*part, std::max<std::size_t>(6, core::columns(cell.heading)));
  }
  return line + '\n';
}

}  // namespace

IntervalLines::IntervalLines(std::span<const model::GroupRule> rules) {
  for (const model::GroupRule& rule : rules) {
    if (std::ranges::count(user_groups_, rule.name) == 0) user_groups_.push_back(rule.name);
  }
}

std::string IntervalLines::next(const model::Run& interval) {
  elapsed_ += interval.wall.value_or(core::WallTime{});
  const model::Cpu cpu = interval.cpu.value_or(model::Cpu{});
  const model::Pauses pauses = interval.pauses.value_or(model::Pauses{});
  const auto& safepoints = interval.safepoints;
  std::vector<Cell> cells{
      {"time_s", core::fixed(elapsed_.seconds(), 2)},
      {"cpu_ms", milliseconds(interval.cpu ? std::optional{cpu.process} : std::nullopt, 0)},
      {"gc_ms", milliseconds(cpu.gc)},
      {"gc_%", core::percent(model::metric_named("gc_share").of(interval))},
      {"jit_ms", group_text(cpu, core::groups::jit)},
      {"app_ms", group_text(cpu, core::groups::application)},
      {"pauses", count_text(pauses.count)},
      {"pause_ms", milliseconds(pauses.total, 2)},
      {"stops", count_text(safepoints ? std::optional{safepoints->count} : std::nullopt)},
      {"stop_ms", milliseconds(safepoints ? safepoints->stopped : std::nullopt, 2)},
      {"wait_ms", milliseconds(model::gc_run_queue(cpu))},
  };
  for (const std::string& name : user_groups_) cells.push_back({core::printable(name) + "_ms", group_text(cpu, name)});
  const model::Memory memory = interval.memory.value_or(model::Memory{});
  cells.push_back({"rss_mib", mebibytes_text(memory.resident)});
  cells.push_back({"direct_mib", mebibytes_text(memory.direct_bytes)});
  cells.push_back({"   clock", clock_text(interval)});
  const std::string header = std::exchange(header_given_, true) ? "" : join(cells, &Cell::heading);
  return header + join(cells, &Cell::value);
}

}  // namespace gcmeter::output
