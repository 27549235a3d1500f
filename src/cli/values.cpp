#include "cli/values.hpp"

#include <boost/algorithm/string/trim.hpp>

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>

#include "core/groups.hpp"
#include "core/parse.hpp"

namespace gcmeter::cli {
namespace {

using model::Metric;

struct GoalText {
  std::string_view name;
  std::string_view relation;  ///< "=", "<=" or ">=".
  std::string_view value;
};

Result<GoalText> split_goal(std::string_view text) {
  const auto trimmed = [](std::string_view part) { return boost::algorithm::trim_copy(part); };
  const std::size_t equals = text.find('=');
  const std::size_t relation = text.find_first_of("<>=");
  if (equals == std::string_view::npos || equals > relation + 1)
    return failure("\"{}\" is not METRIC=VALUE, such as pause_max=200ms", text);
  return GoalText{trimmed(text.substr(0, relation)), text.substr(relation, equals + 1 - relation),
                  trimmed(text.substr(equals + 1))};
}

Result<double> parse_number(std::string_view text) {
  double value = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value, std::chars_format::fixed);
  if (error == std::errc{} && end == text.data() + text.size() && std::isfinite(value) && value >= 0) return value;
  return failure("\"{}\" is not a number", text);
}

Result<model::Budget> budget_for(const Metric& metric, const GoalText& goal) {
  if (goal.relation == (metric.more_is_better ? "<=" : ">="))
    return failure("{} of {} is better, so write {}{}{}", metric.more_is_better ? "more" : "less", goal.name, goal.name,
                   metric.more_is_better ? ">=" : "<=", goal.value);
  const std::string_view value = goal.value;
  const std::string_view amount = value.substr(0, value.size() - (value.ends_with("/s") ? 2 : 0));
  const auto budget = [&metric](auto limit) { return model::Budget{&metric, static_cast<double>(limit)}; };
  if (value == "0") return budget(0);
  if (metric.unit == Metric::Unit::share) return parse_percentage(value).map(budget);
  if (metric.unit == Metric::Unit::ns)
    return parse_duration(value).map([&](auto time) { return budget(time.count()); });
  if (metric.unit == Metric::Unit::count || metric.unit == Metric::Unit::per_second)
    return parse_number(amount).map(budget);
  return parse_size(amount).map(budget);
}

/// Takes a unit of time off the end of NAME:UNIT. A name may have a colon of its own.
std::optional<std::int64_t> take_unit(std::string_view& text) {
  const std::size_t colon = text.rfind(':');
  const std::string_view name = colon == std::string_view::npos ? "" : text.substr(colon + 1);
  if (name != "s" && name != "ms" && name != "us" && name != "ns") return std::nullopt;
  text = text.substr(0, colon);
  return parse_duration(fmt::format("1{}", name)).value().count();
}

}  // namespace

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
    const std::string_view name = rest.substr(0, rest.find_first_of(" 0123456789."));
    rest.remove_prefix(name.size());
    double value = 0;
    const auto [end, error] = std::from_chars(number.data(), number.data() + number.size(), value);
    const auto* const unit = std::ranges::find(units, name, &Unit::name);
    if (error != std::errc{} || end != number.data() + number.size() || unit == units.end()) {
      return failure("\"{}\" is not a time with a unit, such as 500ms, 10s or 1h30m", text);
    }
    total += value * unit->ns;
    if (rest.starts_with(' ')) rest.remove_prefix(1);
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
  if (const std::size_t index = model::metric_index(name); index < model::metrics.size()) {
    if (model::metrics.at(index).more_is_better) return failure("only `tune` takes a limit on {}", name);
    return &model::metrics.at(index);
  }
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
  return split_goal(text).and_then([](const GoalText& goal) {
    return parse_metric(goal.name).and_then([&goal](const Metric* metric) { return budget_for(*metric, goal); });
  });
}

Result<void> add_goal(std::string_view text, model::TuneRequest& request) {
  const auto goal = split_goal(text);
  if (!goal) return tl::unexpected{goal.error()};
  const auto add = [&request](model::Budget budget) { request.goals.push_back(budget); };
  if (model::metric_index(goal->name) < model::metrics.size())
    return budget_for(model::metric_named(goal->name), *goal).map(add);
  const std::span<model::Measure> measures = request.load ? request.load->measures : std::span<model::Measure>{};
  const auto measure = std::ranges::find(measures, goal->name, &model::Measure::name);
  if (measure == measures.end()) return parse_budget(text).map(add);
  // Its goal is all that is known of it.
  measure->is_time |= parse_duration(goal->value).has_value();
  const auto own = std::make_shared<model::OwnMetric>(model::OwnMetric{measure->name});
  own->metric = {.name = own->name,
                 .title = own->name,
                 .unit = measure->is_time ? Metric::Unit::ns : Metric::Unit::count,
                 .needs = model::needs_a_load,
                 .of = [](const model::Run&) { return Metric::Value{}; },
                 .more_is_better = goal->relation == ">="};
  request.own_metrics.push_back(own);
  return budget_for(own->metric, *goal).map(add);
}

Result<model::Measure> parse_measure(std::string_view text) {
  const std::size_t equals = text.find('=');
  std::string_view name = text.substr(0, equals);
  const auto unit = take_unit(name);
  if (equals == std::string_view::npos || name.empty() || name.find_first_of("<>: ") != std::string_view::npos)
    return failure("\"{}\" is not NAME=REGEX, such as 'throughput=([0-9.]+) ops/s'", text);
  const bool is_known = model::metric_index(name) < model::metrics.size();
  if (is_known && model::metric_named(name).needs != model::needs_a_load)
    return failure("gcmeter measures {} itself, so choose another name", name);
  const bool is_time = is_known ? model::metric_named(name).unit == Metric::Unit::ns : unit.has_value();
  return model::Measure{std::string{name}, std::string{text.substr(equals + 1)}, is_time, unit};
}

Result<model::RequestField> parse_request_field(std::string_view text) {
  const auto unit = take_unit(text);
  if (text.empty()) return failure("name a field, as in last:ms");
  return model::RequestField{std::string{text}, unit};
}

Result<WallTime> parse_shift(std::string_view text) {
  const bool is_negative = text.starts_with('-');
  return parse_duration(text.substr(is_negative || text.starts_with('+') ? 1 : 0)).map([=](auto time) {
    return WallTime{is_negative ? -time : time};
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
