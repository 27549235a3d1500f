#pragma once

#include <cstdint>

#include "sources/input/stream.hpp"

namespace gcmeter::sources::input {

enum class Format : std::uint8_t { text, jfr, hsperfdata, profile };

/// By content, and without consuming any. It throws `InputError`, with its name, for a format that is known and not
/// read.
Format format_of(Stream& stream);

}  // namespace gcmeter::sources::input
