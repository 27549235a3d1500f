#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

#include "core/time.hpp"

/// Numbers, times and sizes in log text. A `take` function consumes what it returns, and nothing if it fails. Decimals
/// follow a point or a comma.
namespace gcmeter::sources {

inline constexpr std::size_t nowhere = std::string_view::npos;
inline constexpr std::size_t longest_line = std::size_t{16} << 20U;
inline constexpr std::int64_t microsecond = 1'000;
inline constexpr std::int64_t millisecond = 1'000'000;
inline constexpr std::int64_t second = 1'000'000'000;

constexpr bool is_digit(char c) {
  return c >= '0' && c <= '9';
}

constexpr bool is_letter(char c) {
  return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z');
}

constexpr bool contains(std::string_view text, std::string_view part) {
  return text.find(part) != nowhere;
}

/// Returns how many spaces there were.
constexpr std::size_t skip_spaces(std::string_view& text) {
  std::size_t count = 0;
  while (count < text.size() && text[count] == ' ') ++count;
  text.remove_prefix(count);
  return count;
}

constexpr std::string_view trim_end(std::string_view text) {
  while (!text.empty() && (text.back() == ' ' || text.back() == '\r' || text.back() == '\t')) text.remove_suffix(1);
  return text;
}

constexpr bool take(std::string_view& text, std::string_view prefix) {
  if (!text.starts_with(prefix)) return false;
  text.remove_prefix(prefix.size());
  return true;
}

constexpr bool take_back(std::string_view& text, std::string_view suffix) {
  if (!text.ends_with(suffix)) return false;
  text.remove_suffix(suffix.size());
  return true;
}

/// The number times `unit`. A result too large for sums of a few to be safe is no number.
constexpr std::optional<std::int64_t> take_number(std::string_view& text, std::int64_t unit = 1) {
  constexpr std::int64_t largest = std::int64_t{1} << 60;
  std::size_t at = 0;
  std::int64_t value = 0;
  for (; at < text.size() && is_digit(text[at]); ++at) {
    if (at == 18) return std::nullopt;
    value = (10 * value) + (text[at] - '0');
  }
  if (at == 0 || __builtin_mul_overflow(value, unit, &value) || value > largest) return std::nullopt;
  if (at + 1 < text.size() && (text[at] == '.' || text[at] == ',') && is_digit(text[at + 1])) {
    std::int64_t fraction = 0;
    std::int64_t scale = 1;
    for (++at; at < text.size() && is_digit(text[at]); ++at) {
      if (scale == second) continue;
      fraction = (10 * fraction) + (text[at] - '0');
      scale *= 10;
    }
    value += fraction * unit / scale;
  }
  text.remove_prefix(at);
  return value;
}

/// The same from the end of the text.
constexpr std::optional<std::int64_t> take_number_back(std::string_view& text, std::int64_t unit) {
  std::size_t start = text.size();
  while (start > 0 && is_digit(text[start - 1])) --start;
  if (start > 1 && start < text.size() && (text[start - 1] == '.' || text[start - 1] == ',') &&
      is_digit(text[start - 2])) {
    for (--start; start > 0 && is_digit(text[start - 1]);) --start;
  }
  std::string_view digits = text.substr(start);
  const auto value = take_number(digits, unit);
  if (value) text = text.substr(0, start);
  return value;
}

/// The number that follows a label, after any spaces.
constexpr std::optional<std::int64_t> number_after(std::string_view text, std::string_view label,
                                                   std::int64_t unit = 1) {
  const std::size_t at = text.find(label);
  if (at == nowhere) return std::nullopt;
  text.remove_prefix(at + label.size());
  skip_spaces(text);
  return take_number(text, unit);
}

constexpr std::optional<WallTime> as_time(std::optional<std::int64_t> ns) {
  return ns ? std::optional{WallTime::from_ns(*ns)} : std::nullopt;
}

/// Bytes, from "24M", "14336.0K" or "0,0B".
constexpr std::optional<std::int64_t> take_size(std::string_view& text) {
  std::string_view rest = text;
  if (!take_number(rest) || rest.empty()) return std::nullopt;
  const std::size_t power = std::string_view{"BKMG"}.find(rest.front());
  const auto bytes = power == nowhere ? std::nullopt : take_number(text, std::int64_t{1} << (10 * power));
  if (bytes) text.remove_prefix(1);
  return bytes;
}

struct Change {
  std::int64_t before = 0;
  std::int64_t after = 0;
  std::optional<std::int64_t> capacity{};
  std::size_t at = 0;  ///< Where it starts in the text.
};

/// The first of "29M->17M(128M)", "50M(20%)->178M(70%)" or "96.0M(96.0M)->0.0B(96.0M)" in the text.
constexpr std::optional<Change> find_change(std::string_view text) {
  const std::size_t arrow = text.find("->");
  if (arrow == nowhere) return std::nullopt;
  std::string_view left = text.substr(0, arrow);
  if (left.ends_with(')')) left = left.substr(0, left.rfind('('));
  if (left.empty()) return std::nullopt;
  left.remove_suffix(1);
  if (!take_number_back(left, 1)) return std::nullopt;

  std::string_view first = text.substr(left.size());
  std::string_view right = text.substr(arrow + 2);
  const auto before = take_size(first);
  const auto after = take_size(right);
  if (!before || !after) return std::nullopt;
  return Change{*before, *after, take(right, "(") ? take_size(right) : std::nullopt, left.size()};
}

}  // namespace gcmeter::sources
