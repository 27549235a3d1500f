#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string_view>

#include "core/time.hpp"
#include "sources/input/stream.hpp"

namespace gcmeter::sources::openj9_log {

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
  /// Its timestamp, which has no zone, as nanoseconds since 1970 in that zone.
  std::optional<std::int64_t> local_time() const;

 private:
  std::string_view name_;
  const char** attributes_;
};

/// Gives each start tag of a log, until `on_element` returns false. A log is seldom one well-formed document: it may be
/// cut off, be joined to others, or have the program's output in it. Returns how many tags could not be parsed.
std::int64_t read_elements(input::Stream& stream, const std::function<bool(const Element&)>& on_element);

}  // namespace gcmeter::sources::openj9_log
