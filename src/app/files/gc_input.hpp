#pragma once

#include <cstdint>
#include <string>

namespace gcmeter::app {

enum class Content : std::uint8_t {
  replaceable,  ///< Nothing, one of gcmeter's reports, or anything else that it does not read.
  profile,
  gc_input,  ///< A log, a recording, counters, a dump, or an archive, which may hold those.
};

/// What a regular file holds.
Content content_of(const std::string& path);

}  // namespace gcmeter::app
