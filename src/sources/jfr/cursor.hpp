#pragma once

#include <cstdint>
#include <string_view>

#include "formats/jfr.hpp"
#include "model/result.hpp"

namespace gcmeter::sources::jfr {

/// The bytes do not follow the format. What was read before stays valid.
class Damage : public InputError {
  using InputError::InputError;
};

/// Reads JFR's encodings, and never past the end of its bytes.
class Cursor {
 public:
  Cursor(std::string_view bytes, bool compressed) : bytes_{bytes}, compressed_{compressed} {}

  std::size_t left() const { return bytes_.size(); }

  [[gnu::always_inline]] std::string_view take(std::uint64_t size) {
    if (size > bytes_.size()) overrun();
    const std::string_view taken{bytes_.begin(), bytes_.begin() + size};
    bytes_.remove_prefix(size);
    return taken;
  }

  bool take_if(char byte) {
    const bool is_next = bytes_.starts_with(byte);
    if (is_next) bytes_.remove_prefix(1);
    return is_next;
  }

  [[gnu::always_inline]] std::uint64_t big_endian(std::size_t width) {
    std::uint64_t value = 0;
    for (const char byte : take(width)) value = (value << 8U) | static_cast<unsigned char>(byte);
    return value;
  }

  /// `width` is its size in a file without compression.
  [[gnu::always_inline]] std::uint64_t integer(std::size_t width = 8) {
    if (!compressed_) return big_endian(width);
    std::uint64_t value = 0;
    const std::size_t most = bytes_.size();
#pragma GCC unroll 9
    for (std::size_t i = 0; i < 9; ++i) {
      if (i == most) break;
      const std::uint64_t byte = static_cast<unsigned char>(bytes_[i]);
      value |= (i == 8 ? byte : byte & 0x7FU) << (7 * i);
      if (byte >= 0x80 && i < 8) continue;
      bytes_.remove_prefix(i + 1);
      return value;
    }
    overrun();
  }

  /// A number of things that each take at least a byte.
  [[gnu::always_inline]] std::size_t count() {
    const std::uint64_t number = integer(4);
    if (number > left()) refuse("a count is larger than its event");
    return number;
  }

 private:
  [[noreturn, gnu::cold, gnu::noinline]] static void refuse(const char* reason) { throw Damage{"{}", reason}; }
  [[noreturn]] static void overrun() { refuse("a field goes past the end of its event"); }

  std::string_view bytes_;
  bool compressed_;
};

/// Calls `visit` with the type and the fields of each event, and returns how far it came.
template <class Visit>
std::size_t for_each_event(std::string_view chunk, bool compressed, const Visit& visit) {
  std::size_t at = formats::jfr::header::size;
  while (at < chunk.size()) {
    std::uint64_t size = 0;
    std::uint64_t type = 0;
    Cursor event{chunk.substr(at), compressed};
    try {
      const std::size_t left = event.left();
      size = event.integer(4);
      const std::size_t size_of_size = left - event.left();
      if (size < size_of_size) break;
      event = Cursor{event.take(size - size_of_size), compressed};
      type = event.integer();
    } catch (const Damage&) {
      break;
    }
    visit(type, event);
    at += size;
  }
  return at;
}

}  // namespace gcmeter::sources::jfr
