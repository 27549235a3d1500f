#pragma once

#include <cstddef>
#include <string>
#include <string_view>

#include "sources/input/stream.hpp"
#include "sources/text/prefixes.hpp"

namespace gcmeter::sources {

struct TextLine {
  std::string_view text{};
  Labels labels{};
  std::size_t number = 0;  ///< From 1. In an export it counts records.
  bool is_cut = false;     ///< The stream ended inside it.
};

/// Takes the prefixes, colours, quotes and escapes off lines. It leaves a line of JSON as it is.
class LineCleaner {
 public:
  /// The text is empty if the line is only the first piece of one. It and the labels last until the next call.
  void clean(TextLine& line, bool may_be_escaped);
  bool awaits_a_piece() const { return !pieces_.empty(); }

 private:
  std::string unstyled_;
  std::string pieces_;
  std::string joined_;
  std::string unescaped_;
};

/// The lines of a log as the JVM wrote them, from text that has one on each line. It throws `InputError`.
class Lines {
 public:
  explicit Lines(input::Stream& stream) : stream_{stream} {}

  /// Null at the end. The line lasts until the next call, and its text may be empty.
  const TextLine* next();
  std::size_t count() const { return line_.number; }
  /// Those that the last heading gave.
  Labels heading() const { return {heading_origin_, heading_file_}; }

  /// For reading what lies between lines in another way. These work as the stream's do.
  std::string_view peek(std::size_t size);
  void skip(std::size_t size) {
    stream_.skip(size);
    unread_.remove_prefix(size);
  }

 private:
  bool read_raw();

  input::Stream& stream_;
  std::string_view unread_;
  bool unread_may_be_escaped_ = false;
  char line_end_ = '\n';
  TextLine line_;
  LineCleaner cleaner_;
  std::string heading_origin_;
  std::string heading_file_;
};

}  // namespace gcmeter::sources
