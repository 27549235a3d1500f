#include "core/text.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <charconv>
#include <cmath>

namespace gcmeter::core {
namespace {

bool is_continuation(char byte) {
  return (static_cast<unsigned char>(byte) & 0xC0U) == 0x80U;
}

bool is_harmless(char32_t code) {
  const bool control = code < 0x20 || (code >= 0x7F && code < 0xA0);
  const bool changes_direction = (code >= 0x2028 && code <= 0x202E) || (code >= 0x2066 && code <= 0x2069);
  const bool invalid = (code >= 0xD800 && code < 0xE000) || code > 0x10FFFF;
  return !control && !changes_direction && !invalid;
}

/// The length of the harmless UTF-8 character that `text` starts with, or 0. The library half of gcmeter may use only
/// the standard library, which cannot decode UTF-8 without a locale.
std::size_t harmless_length(std::string_view text) {
  const auto lead = static_cast<unsigned char>(text.front());
  if (lead < 0x80) return is_harmless(lead) ? 1 : 0;
  const auto length = static_cast<std::size_t>(std::countl_one(lead));
  if (length < 2 || length > 4 || length > text.size()) return 0;
  char32_t code = lead & (0x7FU >> length);
  for (const char byte : text.substr(1, length - 1)) {
    if (!is_continuation(byte)) return 0;
    code = (code << 6U) | (static_cast<unsigned char>(byte) & 0x3FU);
  }
  constexpr std::array<char32_t, 5> smallest{0, 0, 0x80, 0x800, 0x10000};
  return code >= smallest.at(length) && is_harmless(code) ? length : 0;
}

std::string three_digits(double value, std::string_view unit) {
  const double size = std::abs(value);
  const int decimals = (size < 9.995 ? 1 : 0) + (size < 99.95 ? 1 : 0);
  return fixed(value, decimals).append(unit);
}

constexpr std::int64_t ten_minutes = 600'000'000'000;

/// The largest so many of days, hours, minutes and seconds. Those that are zero are left out.
std::string in_whole_units(std::int64_t ns, int most_units) {
  std::int64_t seconds = ns / 1'000'000'000;
  std::string text;
  for (const auto& [length, unit] : {std::pair{86400, 'd'}, {3600, 'h'}, {60, 'm'}, {1, 's'}}) {
    if (text.empty() && seconds < length) continue;
    if (most_units-- > 0 && seconds >= length)
      text.append(text.empty() ? 0 : 1, ' ').append(std::to_string(seconds / length)).append(1, unit);
    seconds %= length;
  }
  return text;
}

}  // namespace

std::string printable(std::string_view text) {
  constexpr std::string_view hex = "0123456789abcdef";
  std::string result;
  while (!text.empty()) {
    if (const std::size_t length = harmless_length(text); length > 0) {
      result += text.substr(0, length);
      text.remove_prefix(length);
    } else {
      const auto byte = static_cast<unsigned char>(text.front());
      result += {'\\', 'x', hex[byte >> 4U], hex[byte & 0xFU]};
      text.remove_prefix(1);
    }
  }
  return result;
}

std::string escaped(std::string_view text, std::initializer_list<std::pair<char, std::string_view>> table) {
  std::string result;
  for (const char c : text) {
    const auto* const row = std::ranges::find(table, c, &std::pair<char, std::string_view>::first);
    result += row == table.end() ? std::string_view{&c, 1} : row->second;
  }
  return result;
}

std::size_t columns(std::string_view text) {
  return text.size() - static_cast<std::size_t>(std::ranges::count_if(text, is_continuation));
}

std::string align_left(std::string_view text, std::size_t width) {
  return std::string{text}.append(width - std::min(width, columns(text)), ' ');
}

std::string align_right(std::string_view text, std::size_t width) {
  return std::string(width - std::min(width, columns(text)), ' ').append(text);
}

std::string shorten(std::string_view text, std::size_t width) {
  if (columns(text) <= width) return std::string{text};
  constexpr std::string_view dots = "...";
  std::size_t end = 0;
  for (std::size_t kept = dots.size(); kept < width; ++kept) {
    ++end;
    while (is_continuation(text[end])) ++end;
  }
  return std::string{text.substr(0, end)}.append(dots);
}

std::string shorten_start(std::string_view text, std::size_t width) {
  if (columns(text) <= width) return std::string{text};
  while (!text.empty() && (columns(text) + 3 > width || columns(text.substr(0, 1)) == 0)) text.remove_prefix(1);
  return std::string{"..."}.append(text);
}

std::string fixed(std::optional<double> value, int decimals) {
  std::array<char, 64> buffer{};
  if (!value) return "-";
  const auto [end, error] = std::to_chars(buffer.begin(), buffer.end(), *value, std::chars_format::fixed, decimals);
  return error == std::errc{} ? std::string{buffer.begin(), end} : "-";
}

std::string percent(std::optional<double> share) {
  if (!share) return "-";
  return *share > 0 && *share < 0.0005 ? "<0.1" : fixed(*share * 100, 1);
}

std::string duration_text(std::int64_t ns) {
  const auto value = static_cast<double>(ns);
  const double size = std::abs(value);
  if (ns == 0) return "0 s";
  if (size < 1e3) return std::to_string(ns) + " ns";
  if (size < 999.5e3) return three_digits(value / 1e3, " us");
  if (size < 999.5e6) return three_digits(value / 1e6, " ms");
  return ns < ten_minutes ? three_digits(value / 1e9, " s") : in_whole_units(ns, 2);
}

std::string moment_text(std::int64_t ns) {
  return ns < ten_minutes ? duration_text(ns) : in_whole_units(ns, 4);
}

std::string size_text(std::int64_t bytes) {
  if (bytes > -1024 && bytes < 1024) return std::to_string(bytes) + " B";
  auto value = static_cast<double>(bytes) / 1024;
  for (const std::string_view unit : {" KiB", " MiB", " GiB"}) {
    if (std::abs(value) < 1024) return three_digits(value, unit);
    value /= 1024;
  }
  return three_digits(value, " TiB");
}

}  // namespace gcmeter::core
