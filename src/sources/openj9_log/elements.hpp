#pragma once

#include <cstdint>
#include <exception>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "core/time.hpp"

struct XML_ParserStruct;

namespace gcmeter::sources::openj9_log {

/// A timestamp, which has no zone, as nanoseconds since 1970 in that zone.
std::optional<std::int64_t> parse_local_time(std::string_view timestamp);

/// A start tag. It lasts for one call.
class Element {
 public:
  Element(const char* name, const char** attributes) : name_{name}, attributes_{attributes} {}

  std::string_view name() const { return name_; }
  /// Empty if it lacks the attribute.
  std::string_view text(std::string_view attribute) const;
  /// In decimal, or in hexadecimal after 0x.
  std::optional<std::int64_t> number(std::string_view attribute) const;
  std::optional<WallTime> milliseconds(std::string_view attribute) const;
  std::optional<std::int64_t> local_time() const { return parse_local_time(text("timestamp")); }

 private:
  std::string_view name_;
  const char** attributes_;
};

/// Finds the start tags of a log. A log is seldom one well-formed document: it may be cut off, be joined to others, or
/// have the program's output in it. But the JVM writes one tag on a line, so each is parsed as an empty element.
class TagParser {
 public:
  explicit TagParser(std::function<void(const Element&)> on_element);

  /// Its tag may wait until `flush`.
  void add(std::string_view line);
  void flush();

  bool has_lost_a_tag = false;  ///< One that the figures depend on could not be parsed.

 private:
  /// Returns how much of the text is done with: all, or up to the end of the first broken line.
  std::size_t parse(std::string_view lines);

  std::function<void(const Element&)> on_element_;
  std::unique_ptr<XML_ParserStruct, void (*)(XML_ParserStruct*)> parser_;
  std::string batch_;
  std::exception_ptr failure_;  ///< An exception must not pass through expat.
};

}  // namespace gcmeter::sources::openj9_log
