#pragma once

#include <optional>
#include <string_view>

/// What container runtimes, journals and tools put before the lines of a log, or between them.
namespace gcmeter::sources {

/// What a log service or a prefix says about a line. Either may be empty.
struct Labels {
  std::string_view origin{};  ///< The pod, host or process that wrote it.
  std::string_view file{};    ///< The file that it was in. One JVM may write several.
};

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
