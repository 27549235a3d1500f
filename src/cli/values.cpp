#include "cli/values.hpp"

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>

#include "core/groups.hpp"
#include "core/parse.hpp"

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

Result<const model::Metric*> parse_metric(std::string_view name) {
  if (const std::size_t index = model::metric_index(name); index < model::metrics.size())
    return &model::metrics.at(index);
  std::array<std::string_view, model::metrics.size()> names;
  std::ranges::transform(model::metrics, names.begin(), &model::Metric::name);
  return failure("\"{}\" is not a metric. They are {}", name, fmt::join(names, ", "));
}

Result<double> parse_percentage(std::string_view text) {
  const std::string_view digits = text.substr(text.starts_with('+') ? 1 : 0);
  double value = 0;
  const auto [end, error] =
      std::from_chars(digits.data(), digits.data() + digits.size(), value, std::chars_format::fixed);
  if (error == std::errc{} && std::isfinite(value) && value >= 0 &&
      std::string_view{end, digits.data() + digits.size()} == "%")
    return value / 100;
  return failure("\"{}\" is not a percentage, such as 20%", text);
}

Result<model::Budget> parse_budget(std::string_view text) {
  const std::size_t equals = text.find('=');
  if (equals == std::string_view::npos) return failure("\"{}\" is not METRIC=VALUE, such as pause_max=200ms", text);
  const std::string_view value = text.substr(equals + 1);
  return parse_metric(text.substr(0, equals)).and_then([value](const model::Metric* metric) -> Result<model::Budget> {
    const auto budget = [metric](auto most) { return model::Budget{metric, static_cast<double>(most)}; };
    if (value == "0") return budget(0);
    if (metric->unit == model::Metric::Unit::share) return parse_percentage(value).map(budget);
    if (metric->unit == model::Metric::Unit::ns)
      return parse_duration(value).map([&](auto time) { return budget(time.count()); });
    if (metric->unit == model::Metric::Unit::count) {
      if (const auto count = core::to_integer(value); count >= 0) return budget(count.value_or(0));
      return failure("\"{}\" is not a whole number", value);
    }
    return parse_size(value.substr(0, value.size() - (value.ends_with("/s") ? 2 : 0))).map(budget);
  });
}

Result<std::int64_t> parse_size(std::string_view value) {
  const bool has_unit = value.find_first_not_of("0123456789.") != std::string_view::npos;
  if (const auto bytes = core::to_bytes(value); bytes && has_unit) return *bytes;
  return failure("\"{}\" is not a size, such as 512MiB or 2g", value);
}

Result<model::Aim> parse_aim(std::string_view text) {
  if (text == "memory") return model::Aim::memory;
  if (text == "cpu") return model::Aim::cpu;
  if (text == "wall") return model::Aim::wall;
  return failure("\"{}\" is not memory, cpu or wall", text);
}

Result<model::Increase> parse_increase(std::string_view text) {
  const std::size_t equals = text.find('=');
  return parse_metric(text.substr(0, equals)).and_then([&](const model::Metric* metric) -> Result<model::Increase> {
    if (equals == std::string_view::npos) return model::Increase{metric};
    return parse_percentage(text.substr(equals + 1)).map([metric](double most) {
      return model::Increase{metric, most};
    });
  });
}

}  // namespace gcmeter::cli
