#pragma once

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include <array>
#include <cmath>
#include <optional>
#include <string>

#include "core/text.hpp"
#include "model/comparison.hpp"

/// How compare, check, tune and diff write a value or an estimate, in text and in JSON.
namespace gcmeter::output {

inline std::string value_text(model::Metric::Unit unit, double value) {
  if (unit == model::Metric::Unit::count) return fmt::format(fmt::runtime(value >= 100 ? "{:.0f}" : "{:.3g}"), value);
  if (unit == model::Metric::Unit::per_second) return fmt::format("{:.{}f}/s", value, value < 100 ? 1 : 0);
  if (unit == model::Metric::Unit::share && value > 0 && value < 0.01) return fmt::format("{:.2g}%", 100 * value);
  if (unit == model::Metric::Unit::share) return core::percent(value) + '%';
  if (value == 0) return "0";
  const std::int64_t whole = std::llround(std::min(value, 9e18));
  if (unit == model::Metric::Unit::ns) return core::duration_text(whole);
  return core::size_text(whole) + (unit == model::Metric::Unit::bytes_per_second ? "/s" : "");
}

inline std::string value_text(const model::Metric& metric, double value) {
  return value_text(metric.unit, value);
}

/// A factor of 1.2 is "+20.0%", and one of 12 is "12 times". A change from nothing has no factor, and is a dash.
inline std::string change_text(double factor) {
  if (factor >= 10 && std::isfinite(factor)) return fmt::format("{:.0f} times", factor);
  return std::isfinite(factor) ? fmt::format("{:+.1f}%", 100 * (factor - 1)) : "-";
}

/// "1.20 s to 1.31 s", or a dash.
template <class Format>
std::string interval_text(const model::Estimate& estimate, Format format) {
  if (!estimate.interval || !std::isfinite(estimate.interval->low)) return "-";
  const auto [low, high] = *estimate.interval;
  return format(low) + (std::isfinite(high) ? " to " + format(high) : " or more");
}

using Json = nlohmann::ordered_json;

template <class T>
Json or_null(const std::optional<T>& value) {
  return value ? Json(*value) : Json{};
}

inline Json json(const std::optional<model::Estimate>& estimate, const char* key) {
  if (!estimate) return {};
  Json object;
  object[key] = estimate->value;
  object["low"] = estimate->interval ? Json(estimate->interval->low) : Json{};
  object["high"] = estimate->interval ? Json(estimate->interval->high) : Json{};
  return object;
}

inline const char* word_for(model::Metric::Unit unit) {
  return std::array{"ns", "bytes", "share", "count", "bytes_per_second", "per_second"}.at(
      static_cast<std::size_t>(unit));
}

inline std::string text_of(const Json& document, int indent = 2) {
  return document.dump(indent, ' ', true, Json::error_handler_t::replace) + '\n';
}

}  // namespace gcmeter::output
