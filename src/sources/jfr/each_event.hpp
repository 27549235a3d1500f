#pragma once

#include "formats/jfr.hpp"
#include "sources/jfr/cursor.hpp"

namespace gcmeter::sources::jfr {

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
