#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <string_view>

#include "sources/text/record.hpp"

namespace gcmeter::sources {

/// Finds the lines of a log in JSON of any shape, as it streams by. A record is a value at the top, or an object or
/// list inside a list.
class JsonExport {
 public:
  enum class State : std::uint8_t { between_values, inside_a_value, broken };

  explicit JsonExport(OnRecord on_record);
  JsonExport(const JsonExport&) = delete;
  JsonExport& operator=(const JsonExport&) = delete;
  ~JsonExport();

  /// Reads up to the end of one value, or to a fault, and returns how many bytes that took. After either it starts
  /// anew.
  std::size_t read(std::string_view bytes);
  State state() const { return state_; }
  /// Gives up the value that is being read.
  void abandon() { state_ = State::broken; }
  /// Whether that value has had lines of a GC log.
  bool has_given_a_log() const;

 private:
  struct Parser;
  std::unique_ptr<Parser> parser_;
  State state_ = State::between_values;
};

}  // namespace gcmeter::sources
