#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "sources/input/stream.hpp"

namespace gcmeter::sources::requests {

/// The lines of a file of requests, one at a time, with their fields. It throws `InputError`.
class Rows {
 public:
  /// By which `value` finds a field in each row.
  using Place = std::size_t;

  /// It is on the first row that is no heading. Null if there is none.
  static std::unique_ptr<Rows> of(input::Stream& stream);

  virtual ~Rows() = default;

  /// False at the end.
  virtual bool next() = 0;
  /// A name is a heading, a key, a number from 1 or from -1 backwards, "last" or "date". Nothing if the file has no
  /// such field, as far as its start shows.
  virtual std::optional<Place> place_of(const std::string& name) = 0;
  /// It is empty if this row lacks the field.
  virtual std::string_view value(Place place) const = 0;
  /// Of the current row, from 1.
  virtual std::int64_t line_number() const = 0;
};

/// Rows are sure to be read whole up to this length.
inline constexpr std::size_t longest_row = std::size_t{256} << 10U;

/// Gives the bytes of a stream so that a whole row is always among them.
class RowBytes {
 public:
  explicit RowBytes(input::Stream& stream) : stream_{stream} {}

  /// From the start of the next row. It is empty at the end. Empty lines and comments are passed over.
  std::string_view next_row();
  /// The row ends at that place in those bytes.
  void end_row(std::size_t size);
  /// What has been read beyond that row.
  std::string_view ahead() const { return unread_; }
  std::int64_t line_number() const { return line_number_; }

 private:
  void skip(std::size_t size);

  input::Stream& stream_;
  std::string_view unread_;
  bool has_ended_ = false;
  std::int64_t line_number_ = 1;
};

constexpr bool ends_a_line(char c) {
  return c == '\n' || c == '\r';
}

std::unique_ptr<Rows> table_rows(RowBytes bytes);
std::unique_ptr<Rows> json_rows(RowBytes bytes);

}  // namespace gcmeter::sources::requests
