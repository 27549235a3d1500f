#include "model/facts.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "core/text.hpp"

namespace gcmeter::model {
namespace {

std::string text_of(std::string_view name, const Fact& fact) {
  if (const auto* text = std::get_if<std::string>(&fact)) return *text;
  if (const auto* real = std::get_if<double>(&fact))
    return name.ends_with("_share") ? core::percent(*real) + '%' : fmt::format("{:.3g}", *real);
  const std::int64_t number = std::get<std::int64_t>(fact);
  if (name == "at_ns") return core::moment_text(number);
  if (name.ends_with("_ns")) return core::duration_text(number);
  return name.ends_with("_bytes") ? core::size_text(number) : std::to_string(number);
}

}  // namespace

std::string sentence(std::string_view words, const Facts& facts) {
  std::string text;
  for (std::size_t open = words.find('{'); open != std::string_view::npos; open = words.find('{')) {
    const std::size_t close = std::min(words.find('}', open), words.size() - 1);
    const std::string_view name = words.substr(open + 1, close - open - 1);
    const auto fact = std::ranges::find(facts, name, &Facts::value_type::first);
    text.append(words.substr(0, open)).append(fact == facts.end() ? "?" : text_of(name, fact->second));
    words.remove_prefix(close + 1);
  }
  return text.append(words);
}

}  // namespace gcmeter::model
