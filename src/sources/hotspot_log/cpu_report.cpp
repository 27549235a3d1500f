#include "sources/hotspot_log/cpu_report.hpp"

#include <array>

#include "core/groups.hpp"
#include "sources/text/scan.hpp"

namespace gcmeter::sources::hotspot_log {
namespace {

constexpr auto group_rows = std::to_array<std::pair<std::string_view, std::string_view>>({
    {"GC Threads", core::groups::gc_threads},
    {"String Deduplication", core::groups::conc_dedup},
    {"VM Thread", core::groups::gc_operations},
});

}  // namespace

//        GC Threads                                         1.0000    5.00       0.1
bool CpuReport::add(std::string_view text) {
  if (text.starts_with("=== CPU time Statistics")) {
    *this = {};
    return open_ = true;
  }
  if (!open_) return false;
  if (text.starts_with("Total")) {
    if (const auto ns = number_after(text, "Total", second)) process_ = CpuTime::from_ns(*ns);
  }
  for (const auto& [label, group] : group_rows) {
    const auto ns = text.starts_with(label) && groups_.size() < group_rows.size() ? number_after(text, label, second)
                                                                                  : std::nullopt;
    if (ns) groups_.push_back({.name = std::string{group}, .gc = true, .cpu = CpuTime::from_ns(*ns)});
  }
  if (!text.starts_with("=====")) return true;

  open_ = false;
  CpuTime gc;
  for (const model::CpuGroup& group : groups_) gc += group.cpu;
  if (!process_ || groups_.empty() || gc > *process_) return true;
  groups_.push_back({.name = std::string{core::groups::application}, .cpu = *process_ - gc});
  cpu_ = {*process_, gc, model::Bound::exact, std::move(groups_)};
  return true;
}

}  // namespace gcmeter::sources::hotspot_log
