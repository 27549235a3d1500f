#include "core/cpu_table.hpp"

#include "core/text.hpp"

namespace gcmeter::core {
namespace {

constexpr std::size_t label_width = 38;

std::string line(std::string_view label, std::string_view seconds, std::string_view share, std::string_view cpus) {
  return align_left(shorten(label, label_width), label_width) + align_right(seconds, 13) + align_right(share, 14) +
         align_right(cpus, 11) + '\n';
}

}  // namespace

std::string cpu_table(std::span<const CpuRow> rows, std::optional<WallTime> wall) {
  std::string table = line("", "CPU seconds", "% of process", "CPUs used");
  for (const CpuRow& row : rows) {
    const std::string label = std::string(2 * row.depth, ' ') + printable(row.label);
    if (row.time) {
      table +=
          line(label, fixed(row.time->seconds(), 3), percent(ratio(*row.time, rows.front().time.value_or(CpuTime{}))),
               fixed(ratio(*row.time, wall.value_or(WallTime{})), 2));
    } else {
      table += line(label, "-", "-", "-");
    }
  }
  return table;
}

}  // namespace gcmeter::core
