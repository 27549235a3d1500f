#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <unordered_map>
#include <vector>

#include "formats/jfr.hpp"
#include "sources/jfr/cursor.hpp"

namespace gcmeter::sources::jfr {

/// A string as it is written: its text, or its key in the pool of strings.
struct Text {
  std::string text{};
  std::optional<std::uint64_t> key{};
};
Text read_text(Cursor& cursor);

/// Takes a string only if it is in UTF-8, which needs no copy.
[[gnu::always_inline]] inline std::optional<std::string_view> take_utf8(Cursor& cursor) {
  if (!cursor.take_if(static_cast<char>(formats::jfr::StringEncoding::utf8))) return std::nullopt;
  return cursor.take(cursor.count());
}

struct Type;

struct Field {
  std::string name{};
  const Type* type = nullptr;
  bool is_array = false;
  bool is_pooled = false;
  /// Nanoseconds in one unit of a time span, or 0 for ticks.
  std::int64_t unit_ns = 0;
};

struct Type {
  enum class Shape : std::uint8_t { record, fixed, integer, text };

  std::uint64_t id = 0;
  std::string name{};
  Shape shape = Shape::record;
  std::size_t width = 0;  ///< Of a number without compression.
  std::vector<Field> fields{};
};

/// What a chunk's metadata event says.
class Types {
 public:
  Types() = default;
  /// The cursor is at the event's table of strings.
  explicit Types(Cursor cursor);

  const Type* find(std::uint64_t id) const {
    const auto found = types_.find(id);
    return found == types_.end() ? nullptr : &found->second;
  }
  const std::unordered_map<std::uint64_t, Type>& all() const { return types_; }

 private:
  std::unordered_map<std::uint64_t, Type> types_;
};

void skip_value(Cursor& cursor, const Type& type, int depth = 0);
void skip_field(Cursor& cursor, const Field& field, int depth = 0);

}  // namespace gcmeter::sources::jfr
