#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "model/events.hpp"
#include "sources/input/inputs.hpp"
#include "sources/logs/syntax.hpp"

namespace gcmeter::sources {

/// One kind of input.
struct Format {
  enum class Holds : std::uint8_t { events, counters, profiles, heap_dump, histograms };
  /// Reads all the files of the format, in any order. Returns the names of those with no GC data.
  using Read = std::vector<std::string> (*)(std::span<const input::Input>, model::RunSinks&, model::Names&);

  std::string_view name;
  bool (*fits)(std::string_view head);  ///< From the first 64 KiB.
  Holds holds = Holds::events;
  const logs::Syntax* log = nullptr;  ///< For events in lines of text.
  Read read = nullptr;                ///< For other events.
  std::string_view refusal{};         ///< For a format that is known, and not read.
};

/// By its content. It only peeks, and throws `InputError` for a format that gcmeter refuses.
const Format& format_of(input::Stream& stream);

/// Whether a file was given this format only because no other fits, and may hold anything.
bool is_last_resort(const Format& format);

}  // namespace gcmeter::sources
