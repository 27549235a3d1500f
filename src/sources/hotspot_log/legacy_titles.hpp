#pragma once

#include <algorithm>
#include <array>
#include <string>
#include <string_view>

#include "sources/hotspot_log/titles.hpp"

/// What the text after the opening bracket of a legacy record says.
namespace gcmeter::sources::hotspot_log::legacy {

constexpr bool is_banner(std::string_view line) {
  return (line.starts_with("OpenJDK ") || line.starts_with("Java HotSpot(TM) ")) && contains(line, " JRE (");
}

constexpr bool opens_a_rotated_file(std::string_view line) {
  return contains(line.substr(0, 64), "GC log file created");
}

constexpr bool is_concurrent(std::string_view text) {
  return text.starts_with("GC concurrent-") || text.starts_with("CMS-concurrent-") ||
         text.starts_with("ASCMS-concurrent-") || text.starts_with("Concurrent ");
}

constexpr bool is_pause(std::string_view text) {
  if (text.starts_with("Pause ")) return true;
  if (!take(text, "GC") && !take(text, "Full GC")) return false;
  if (!text.empty() && is_letter(text.front()))
    return text.starts_with("Adaptive") || text.starts_with("Before GC") || text.starts_with("Desired") ||
           text.starts_with("TLAB");
  skip_spaces(text);
  // Not "GC ref-proc", "GC Worker Start" or a thread called "GC Daemon".
  return text.empty() || !is_letter(text.front()) || text.starts_with("pause") || text.starts_with("remark") ||
         text.starts_with("cleanup") || text.starts_with("Adaptive") || text.starts_with("Before GC") ||
         text.starts_with("TLAB");
}

/// Up to JDK 7 a record has no cause, so whatever a flag prints next runs on from "GC". It takes a stamp before the
/// bracket to tell that from other text.
constexpr bool may_be_interrupted_pause(std::string_view text) {
  if (take(text, "Full GC")) return true;
  return take(text, "GC") && !text.starts_with(" ref-") && !text.starts_with(" locker") &&
         !text.starts_with(" Worker") && !text.starts_with(" aggregate") && !text.starts_with(" concurrent");
}

/// The name of a generation, where another message runs on from it, as in "[CMSCMS: Large block".
constexpr std::string_view without_glued_text(std::string_view title) {
  for (const std::string_view name : {"CMS", "ASCMS", "ParNew", "ASParNew", "DefNew", "Tenured"}) {
    if (title.size() > name.size() && title.starts_with(name) && is_letter(title[name.size()])) return name;
  }
  return title;
}

constexpr bool is_young(std::string_view title) {
  return title.starts_with("ParNew") || title.starts_with("DefNew") || title.starts_with("PSYoungGen") ||
         title.starts_with("ASParNew");
}

constexpr bool is_old(std::string_view title) {
  title = without_glued_text(title);
  return title == "CMS" || title == "ASCMS" || title == "Tenured";
}

constexpr std::string_view failure_in(std::string_view text) {
  // [GC (Allocation Failure) --[PSYoungGen: ..., and [GC pause (young)-- 22058M->22154M(22432M), ...
  if (text.starts_with("GC--") || (text.starts_with("GC (") && contains(text, ") --"))) return "promotion failure";
  if (!contains(text, "(")) return "";
  if (contains(text, "(to-space ") || (text.starts_with("GC pause") && contains(text, ")--")))
    return "evacuation failure";
  if (contains(text, "(promotion failed)")) return "promotion failure";
  return contains(text, "(concurrent mode failure)") ? "concurrent mode failure" : "";
}

constexpr bool may_span_lines(std::string_view title) {
  return is_young(title) || is_old(title) || title.starts_with("Class Histogram") || title.starts_with("Heap Dump") ||
         title == "GC ref-proc" || title == "Unloading" || title == "weak refs processing" ||
         title == "class unloading" || title.ends_with(" phase") || title == "reference processing" ||
         title.starts_with("Rescan") || title.starts_with("scrub ");
}

/// Up to the first figure, comma or colon outside round brackets.
constexpr std::string_view title_of(std::string_view text) {
  text = text.substr(0, 200);
  int depth = 0;
  std::size_t end = 0;
  for (; end < text.size(); ++end) {
    const char c = text[end];
    if (c == '(') ++depth;
    if (c == ')') --depth;
    if (depth <= 0 && (c == ',' || c == ':' || (is_digit(c) && end > 0))) break;
  }
  return trim_end(text.substr(0, end));
}

struct PauseTitle {
  std::string name;
  std::string_view cause;
};

/// "GC pause (G1 Evacuation Pause) (young) (initial-mark)" is a "GC pause (young) (initial-mark)" with a cause.
inline PauseTitle split_pause_title(std::string_view title) {
  std::string_view words = without_notes(title);
  for (const std::string_view fixed : {"Full GC", "GC pause", "GC remark", "GC cleanup", "GC"}) {
    if (!words.starts_with(fixed)) continue;
    words = fixed;
    break;
  }
  PauseTitle split{std::string{words}, {}};
  if (words.starts_with("Pause ")) return split;
  for (std::string_view note = take_note(title); !note.empty(); note = take_note(title)) {
    if (note == "young" || note == "mixed" || note == "partial" || note == "initial-mark" || note.starts_with("CMS ")) {
      split.name.append(" (").append(note) += ')';
    } else if (split.cause.empty() && note.front() >= 'A' && note.front() <= 'Z') {
      split.cause = note;
    }
  }
  return split;
}

/// For a row under a pause of G1 that has lost its indentation, as in many exports. Zero for any other line.
inline std::size_t usual_indent_of(std::string_view row) {
  constexpr auto outer = std::to_array<std::string_view>(
      {"[Parallel Time: ", "[Code Root Fixup: ", "[Code Root Migration: ", "[Code Root Purge: ",
       "[String Dedup Fixup: ", "[Clear CT: ", "[Expand Heap After Collection: ", "[Other: ", "[Eden: "});
  if (std::ranges::any_of(outer, [row](std::string_view label) { return row.starts_with(label); })) return 3;
  constexpr auto innermost =
      std::to_array<std::string_view>({" Roots (ms)", "[Wait For Strong CLD", "[SATB Filtering", "[Parallel Redirty",
                                       "Young Free CSet", "[Processed Buffers", "[Termination Attempts"});
  if (row.starts_with("Min: ") || row.starts_with("Avg: ")) return 7;
  if (std::ranges::any_of(innermost, [row](std::string_view label) { return contains(row, label); })) return 9;
  const bool is_inner = row.ends_with(" ms]") || contains(row, "(ms):") || contains(row, ": Min:");
  return row.starts_with('[') && is_inner ? 6 : 0;
}

}  // namespace gcmeter::sources::hotspot_log::legacy
