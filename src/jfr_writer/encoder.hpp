#pragma once

#include <concepts>
#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>

#include "formats/jfr.hpp"

/// Appends JFR's encodings to a string.
namespace gcmeter::jfr_writer {

template <std::integral Integer>
void put(std::string& bytes, Integer integer) {
  auto value = static_cast<std::uint64_t>(integer);
  for (int count = 1; count < 9 && value >= 0x80; ++count, value >>= 7U) bytes += static_cast<char>(value | 0x80U);
  bytes += static_cast<char>(value);
}

inline void put(std::string& bytes, std::string_view text) {
  bytes += static_cast<char>(formats::jfr::StringEncoding::utf8);
  put(bytes, text.size());
  bytes += text;
}

/// An integer spread over a fixed number of bytes, so that another can be written over it.
struct Padded {
  std::uint64_t value;
  std::size_t width;
};

inline void put(std::string& bytes, Padded number) {
  for (std::size_t count = 1; count < number.width; ++count, number.value >>= 7U) {
    bytes += static_cast<char>(number.value | 0x80U);
  }
  bytes += static_cast<char>(number.value);
}

/// Puts the size before what has been appended from `start` on, which makes it an event.
inline void finish_event(std::string& bytes, std::size_t start) {
  std::size_t width = 1;
  while ((bytes.size() - start + width) >> (7 * width) != 0) ++width;
  std::string size;
  put(size, Padded{bytes.size() - start + width, width});
  bytes.insert(start, size);
}

template <class Type, class... Fields>
void put_event(std::string& bytes, Type type, const Fields&... fields) {
  const std::size_t start = bytes.size();
  put(bytes, static_cast<std::uint64_t>(type));
  (put(bytes, fields), ...);
  finish_event(bytes, start);
}

}  // namespace gcmeter::jfr_writer
