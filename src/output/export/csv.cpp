#include "output/export/csv.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "core/text.hpp"
#include "model/vocabulary.hpp"
#include "output/text/words.hpp"

namespace gcmeter::output {
namespace {

constexpr std::array pools_in_a_row{model::Pool::eden, model::Pool::survivor, model::Pool::old, model::Pool::humongous,
                                    model::Pool::metaspace};

/// A spreadsheet would take a cell that starts with one of these for a formula, also after a separator of its locale.
std::string text_cell(model::Name name) {
  if (!name) return ",";
  std::string text;
  bool starts_a_cell = true;
  for (const char c : core::printable(*name)) {
    if (starts_a_cell && std::string_view{"=+-@"}.find(c) != std::string_view::npos) text += '\'';
    text += c;
    starts_a_cell = c == ';' || (starts_a_cell && (c == ' ' || c == '"'));
  }
  if (text.find_first_of(",;\"") == std::string::npos) return ',' + text;
  return ",\"" + core::escaped(text, {{'"', "\"\""}}) + '"';
}

std::string number_cell(std::optional<std::int64_t> number) {
  return number ? fmt::format(",{}", *number) : ",";
}

/// With as many decimals as it needs, and at least three.
std::string time_cell(std::optional<std::int64_t> ns, std::int64_t unit, int decimals) {
  if (!ns) return ",";
  const std::int64_t whole = std::max<std::int64_t>(*ns, 0);
  std::string text = fmt::format(",{}.{:0{}}", whole / unit, whole % unit, decimals);
  for (; decimals > 3 && text.back() == '0'; --decimals) text.pop_back();
  return text;
}

std::string milliseconds_cell(std::optional<std::int64_t> ns) {
  return time_cell(ns, 1'000'000, 6);
}

std::string sizes_cells(const std::optional<model::Sizes>& sizes) {
  return sizes ? number_cell(sizes->before) + number_cell(sizes->after) : ",,";
}

}  // namespace

std::string csv_heading() {
  std::string text =
      "run,gc_id,time,uptime_s,kind,name,trigger,duration_ms,failure,user_ms,system_ms,workers,"
      "heap_before_bytes,heap_after_bytes,heap_capacity_bytes";
  for (const model::Pool pool : pools_in_a_row)
    text += fmt::format(",{0}_before_bytes,{0}_after_bytes", model::word_for(pool));
  return text + '\n';
}

std::string csv_line(const model::CollectionRow& row) {
  std::string text = number_cell(row.gc_id) + ',';
  if (row.start.epoch >= 0)
    text += date_text(std::chrono::system_clock::time_point{std::chrono::nanoseconds{row.start.epoch.value_or(0)}});
  text += time_cell(row.start.uptime, 1'000'000'000, 9) + ',';
  text += model::word_for(row.kind);
  text += text_cell(row.name) + text_cell(row.trigger) + milliseconds_cell(row.duration.ns()) + text_cell(row.failure);
  text += row.cpu ? milliseconds_cell(row.cpu->user.ns()) + milliseconds_cell(row.cpu->system.ns()) +
                        number_cell(row.cpu->workers)
                  : ",,,";
  text += sizes_cells(row.heap) + number_cell(row.heap ? row.heap->capacity : std::nullopt);
  for (const model::Pool pool : pools_in_a_row) text += sizes_cells(row.pools.at(static_cast<std::size_t>(pool)));
  return text + '\n';
}

}  // namespace gcmeter::output
