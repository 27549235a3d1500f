#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

#include "model/events.hpp"

namespace gcmeter::sources::hotspot_log {

/// A line of unified logging: [2026-01-31T12:00:00.000+0000][0.282s][info][gc,phases ] GC(7) y: Pause Mark End 0.011ms
struct UnifiedLine {
  model::Stamp stamp{};
  std::string_view tags{};
  bool has_level = false;
  /// A bit for each kind of decorator. The application's own lines may have some, but seldom the same.
  unsigned shape = 0;
  std::string_view writer{};  ///< Those of hostname, pid and tid, with the brackets between them.
  std::string_view before{};  ///< Other text that it follows on its line.

  std::size_t message_size = 0;  ///< Of all that follows the decorators, which is split into the members below.
  std::optional<std::int64_t> gc_id{};
  char generation = 0;  ///< ZGC's y, Y or O.
  std::size_t indent = 0;
  std::string_view text{};

  bool is_surely_unified() const {
    return gc_id || tags.starts_with("gc") || tags.starts_with("safepoint") || (has_level && stamp);
  }
};

/// How the last line of a collection began. The many lines of a pause differ there only in their tags, which are padded
/// to one width, so they need not all be parsed.
struct LastLineStart {
  std::string start{};  ///< Up to the end of its id.
  std::size_t tags_begin = 0;
  std::size_t tags_end = 0;
  UnifiedLine line{};

  bool has_start_of(std::string_view text) const {
    const std::string_view own = start;
    return !own.empty() && text.size() >= own.size() && text.starts_with(own.substr(0, tags_begin)) &&
           text.substr(tags_end).starts_with(own.substr(tags_end));
  }
};

/// What the decorators say of who wrote a line.
struct Writer {
  std::string name{};         ///< The host, and the pid where a tid follows it.
  std::string_view number{};  ///< One that stands alone, and may be a pid or a tid.
};
Writer writer_of(const UnifiedLine& line);

/// Any line has a result. One that follows other output on its line is found there.
UnifiedLine parse_unified(std::string_view line, LastLineStart& memo);

}  // namespace gcmeter::sources::hotspot_log
