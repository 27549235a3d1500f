#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>

#include "sources/input/stream.hpp"

namespace gcmeter::sources {

inline constexpr std::size_t longest_line = std::size_t{16} << 20U;

/// The lines of a log as the JVM wrote them: without line ends, or what a container runtime or journal put before each.
class Lines {
 public:
  explicit Lines(input::Stream& stream);

  /// The next that is not empty. It lasts until the next call.
  std::optional<std::string_view> next();

  /// Of the last line, from 1.
  std::size_t number() const { return number_; }
  /// The container or process that its prefix names, if any.
  std::string_view origin() const { return origin_; }
  /// Whether the stream ended inside the last line.
  bool was_cut() const { return cut_; }

 private:
  std::optional<std::string_view> next_raw();
  /// Sets `continued_` if the runtime split a line, and this is not its last piece.
  std::string_view unwrap(std::string_view line);
  std::string_view unwrap_json(std::string_view line);

  input::Stream& stream_;
  std::string_view unread_;
  std::string_view origin_;
  char line_end_ = '\n';
  std::size_t number_ = 0;
  bool cut_ = false;
  bool continued_ = false;
  bool may_be_styled_ = false;
  std::string plain_;
  std::string unescaped_;
  std::string joined_;
};

}  // namespace gcmeter::sources
