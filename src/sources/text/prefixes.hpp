#pragma once

#include <optional>
#include <string_view>

#include "sources/text/record.hpp"

/// What container runtimes, journals and tools put before the lines of a log, or between them.
namespace gcmeter::sources {

struct Unwrapped {
  std::string_view text{};
  Labels labels{};
  bool is_continued = false;  ///< The runtime split a line, and this is not its last piece.
};

Unwrapped without_prefixes(std::string_view line);

/// The labels of the lines that follow, if this one heads them. With a file alone, the origin stays as it was.
std::optional<Labels> heading_in(std::string_view line);

/// The GC text of a line that has it in quotes, as logfmt and `jq` write it, or else the line.
std::string_view without_quotes(std::string_view line);

/// Whether it starts with a JVM's stamp, and not with Jenkins's "[2026-01-31T12:00:00.000Z] ".
constexpr bool starts_as_a_jvm_writes(std::string_view line) {
  constexpr std::size_t zone = 24;
  return line.size() > zone && line[0] == '[' && line[1] >= '0' && line[1] <= '9' && line[zone] != 'Z';
}

}  // namespace gcmeter::sources
