#pragma once

#include <nlohmann/json.hpp>

#include <array>
#include <optional>
#include <string>

#include "model/comparison.hpp"

/// What the JSON documents of compare, check, tune and diff share.
namespace gcmeter::output {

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
  return std::array{"ns", "bytes", "share", "count", "bytes_per_second"}.at(static_cast<std::size_t>(unit));
}

inline std::string text_of(const Json& document, int indent = 2) {
  return document.dump(indent, ' ', true, Json::error_handler_t::replace) + '\n';
}

}  // namespace gcmeter::output
