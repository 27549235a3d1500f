#include <algorithm>
#include <vector>

#include "core/cpu_table.hpp"
#include "core/groups.hpp"
#include "gcmeter/cpu.hpp"

namespace gcmeter {
namespace {

core::CpuRow row_of(const detail::GroupUsage& group) {
  std::string label{core::groups::label(group.name.data())};
  if (group.threads > 1) label += " (" + std::to_string(group.threads) + ")";
  if (group.operations > CpuTime{}) label += ", outside GC";
  return {group.gc ? 2U : 1U, label, group.unreadable ? std::nullopt : std::optional{group.cpu - group.operations}};
}

}  // namespace

std::optional<CpuTime> CpuUsage::group(GroupId group) const noexcept {
  const auto index = static_cast<std::size_t>(group);
  if (index >= reading_.groups.size()) return std::nullopt;
  const detail::GroupUsage& usage = reading_.groups[index];
  return usage.in_use && !usage.unreadable ? std::optional{usage.cpu} : std::nullopt;
}

CpuTime CpuUsage::gc_threads() const noexcept {
  CpuTime total;
  for (const detail::GroupUsage& group : reading_.groups) {
    if (group.gc) total += group.cpu;
  }
  return total - string_dedup();
}

std::string CpuUsage::table() const {
  std::vector<core::CpuRow> rows{
      {0, "Process", process()},
      {1, complete() ? "Garbage collection" : "Garbage collection (at least)", gc_total()},
  };
  if (!complete() && gc_total() == CpuTime{}) rows.back().time.reset();
  for (const detail::GroupUsage& group : reading_.groups) {
    if (group.in_use && group.gc) rows.push_back(row_of(group));
  }
  if (gc_operations() > CpuTime{}) rows.push_back({2, "GC operations", gc_operations()});
  CpuTime grouped = gc_total();
  for (const detail::GroupUsage& group : reading_.groups) {
    if (!group.in_use || group.gc) continue;
    rows.push_back(row_of(group));
    grouped += group.cpu - group.operations;
  }
  rows.push_back({1, "Application", std::nullopt});
  if (const auto all = process()) rows.back().time = std::max(*all, grouped) - grouped;

  std::string text = core::cpu_table(rows, reading_.process_age);
  if (reading_.unreadable_clocks > 0) {
    text += "Thread clocks that could not be read: " + std::to_string(reading_.unreadable_clocks) +
            ". Their time since the last update\nis in the application's.\n";
  } else if (!complete()) {
    text += "Some GC time is in the application's: the meter was off, or missed a thread.\n";
  }
  return text;
}

}  // namespace gcmeter
