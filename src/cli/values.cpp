#include "cli/values.hpp"

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>

#include "core/date.hpp"
#include "core/groups.hpp"

namespace gcmeter::cli {

Result<std::chrono::nanoseconds> parse_duration(std::string_view text) {
  struct Unit {
    std::string_view name;
    double ns;
  };
  constexpr auto units = std::to_array<Unit>(
      {{"ns", 1}, {"us", 1e3}, {"ms", 1e6}, {"s", 1e9}, {"m", 60e9}, {"min", 60e9}, {"h", 3600e9}, {"d", 86400e9}});
  constexpr std::string_view number_characters = "0123456789.";
  constexpr double ten_years = 3650 * 86400e9;

  double total = 0;
  std::string_view rest = text;
  do {
    const std::string_view number = rest.substr(0, rest.find_first_not_of(number_characters));
    rest.remove_prefix(number.size());
    const std::string_view name = rest.substr(0, rest.find_first_of(number_characters));
    rest.remove_prefix(name.size());
    double value = 0;
    const auto [end, error] = std::from_chars(number.data(), number.data() + number.size(), value);
    const auto* const unit = std::ranges::find(units, name, &Unit::name);
    if (error != std::errc{} || end != number.data() + number.size() || unit == units.end()) {
      return failure("\"{}\" is not a time with a unit, such as 500ms, 10s or 1h30m", text);
    }
    total += value * unit->ns;
  } while (!rest.empty());
  if (total > ten_years) return failure("\"{}\" is longer than the limit of ten years", text);
  return std::chrono::nanoseconds{std::llround(total)};
}

Result<model::Window::Edge> parse_edge(std::string_view text) {
  if (const auto date = core::parse_date(text)) return model::Window::Edge{*date, true};
  if (text == "0") return model::Window::Edge{};
  if (const auto span = parse_duration(text)) return model::Window::Edge{span->count(), false};
  return failure(
      "\"{}\" is neither a time from the start, such as 90s, nor a date with a zone, such as 2026-01-31T12:00:00Z",
      text);
}

Result<model::GroupRule> parse_group(std::string_view text, bool gc, std::span<const model::GroupRule> earlier) {
  const std::size_t equals = text.find('=');
  if (equals == 0 || equals == std::string_view::npos || equals + 1 == text.size()) {
    return failure("\"{}\" is not NAME=GLOB, such as 'markers=GC-marker-*'", text);
  }
  model::GroupRule rule{
      .name = std::string{text.substr(0, equals)}, .glob = std::string{text.substr(equals + 1)}, .gc = gc};
  if (core::groups::is_remainder(rule.name)) {
    return failure("\"{}\" is what remains after all groups; choose another name", rule.name);
  }
  if (std::ranges::any_of(earlier, [&](const auto& other) { return other.name == rule.name && other.gc != gc; })) {
    return failure("\"{}\" is named by both --group and --gc-group", rule.name);
  }
  return rule;
}

}  // namespace gcmeter::cli
