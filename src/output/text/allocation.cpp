#include <fmt/format.h>

#include <algorithm>
#include <span>

#include "core/text.hpp"
#include "output/text/sections.hpp"

namespace gcmeter::output {
namespace {

std::string name_cell(std::string_view name, std::size_t columns) {
  return core::align_left(core::shorten_start(core::printable(name), columns), columns);
}

std::string code_row(std::string_view method, std::string_view type, std::string_view amount, std::string_view share) {
  return fmt::format("{} {} {:>8} {:>6}\n", name_cell(method, 42), name_cell(type, 21), amount, share);
}

template <class T>
std::span<const T> first_rows(const std::vector<T>& list, std::size_t most) {
  return std::span{list}.first(std::min(list.size(), most));
}

}  // namespace

std::string allocation_text(const model::Run& run, bool all) {
  const std::size_t rows = all ? 25 : 5;
  const double whole = std::max(model::bytes_of(run.samples.sites), 1.0);
  const auto share = [whole](std::int64_t bytes) { return core::percent(static_cast<double>(bytes) / whole) + '%'; };
  std::string text;
  if (!run.samples.sites.empty()) text += '\n' + code_row("Allocated by", "Class", "Sampled", "Share");
  for (const model::AllocationSite& site : first_rows(run.samples.sites, rows))
    text += code_row(site.method, site.type, core::size_text(site.bytes), share(site.bytes));
  if (all && !run.samples.classes.empty()) {
    text += '\n' + code_row("Allocated classes", "", "Sampled", "Share");
    for (const model::AllocatedClass& each : first_rows(run.samples.classes, rows))
      text += code_row(each.type, "", core::size_text(each.bytes), share(each.bytes));
  }
  // Every program keeps some objects, so the table is a lead only where the heap grows.
  const bool grows = std::ranges::any_of(run.diagnosis.findings, [](const model::Finding& finding) {
    return std::ranges::count(finding.facts, "leak_class", &model::Facts::value_type::first) > 0;
  });
  if ((all || grows) && !run.samples.leak_suspects.empty()) {
    text += '\n' + code_row("Still alive, allocated by", "Class", "Samples", "Spread");
    for (const model::LeakSuspect& each : first_rows(run.samples.leak_suspects, rows))
      text += code_row(each.method, each.type, std::to_string(each.samples), core::percent(each.spread) + '%');
  }
  if (!run.samples.explicit_callers.empty()) text += fmt::format("\n{:<64} {:>8}\n", "System.gc() called by", "Calls");
  for (const model::Trigger& caller : first_rows(run.samples.explicit_callers, rows))
    text += fmt::format("{} {:>8}\n", name_cell(caller.name, 64), caller.count);
  return text;
}

}  // namespace gcmeter::output
