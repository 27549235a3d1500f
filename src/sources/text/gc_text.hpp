#pragma once

#include <algorithm>
#include <array>
#include <string_view>

#include "sources/text/scan.hpp"

namespace gcmeter::sources {

/// Whether the text has words that mark a GC log. It finds the field that holds one, and many a line of a log has none.
inline bool has_gc_text(std::string_view text) {
  constexpr auto marks = std::to_array<std::string_view>(
      {"GC(", "][gc", "][safepoint", "[GC", "[Full GC", " secs]", "Reaching safepoint: ", "Total time for which",
       "[Pause ", "] Using ", "CommandLine flags: ", "[Eden: ", "exclusive-start ", "exclusive-end "});
  constexpr std::size_t shortest = 8;
  return text.size() >= shortest &&
         std::ranges::any_of(marks, [text](std::string_view mark) { return contains(text, mark); });
}

/// Whether the text opens a JSON object, or a list of anything but numbers.
constexpr bool starts_json(std::string_view text) {
  constexpr std::size_t enough = 200;
  skip_spaces(text);
  if (text.size() < 2 || (text[0] != '{' && text[0] != '[') || is_digit(text[1])) return false;
  const std::size_t next = text.substr(0, enough).find_first_not_of("[ \t\r\n", 1);
  return next != nowhere &&
         (text[next] == '"' || (text[0] == '[' && (text[next] == '{' || contains(text.substr(1, next - 1), "["))));
}

}  // namespace gcmeter::sources
