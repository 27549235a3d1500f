#pragma once

#include <string_view>

#include "sources/text/scan.hpp"

/// The titles of pauses and phases: words, and then notes in brackets. "Pause Full (System.gc())".
namespace gcmeter::sources::hotspot_log {

constexpr std::string_view without_notes(std::string_view title) {
  return trim_end(title.substr(0, title.find('(')));
}

/// Removes the title up to the end of its next note, and returns that note. It is empty if there is none.
constexpr std::string_view take_note(std::string_view& title) {
  const std::size_t open = title.find('(');
  int depth = 0;
  for (std::size_t at = open; at < title.size(); ++at) {
    if (title[at] == '(') ++depth;
    if (title[at] != ')' || --depth > 0) continue;
    const std::string_view note = title.substr(open + 1, at - open - 1);
    title.remove_prefix(at + 1);
    return note;
  }
  title = {};
  return {};
}

/// Whether it is the first pause of its collection, so that the next such has a higher id.
constexpr bool opens_a_collection(std::string_view title) {
  return title.starts_with("Pause Young") || title.starts_with("Pause Init Mark") ||
         title.starts_with("Pause Mark Start");
}

}  // namespace gcmeter::sources::hotspot_log
