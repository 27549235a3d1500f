#pragma once

#include <cstddef>
#include <string_view>

#include "model/counters.hpp"
#include "model/result.hpp"
#include "sources/file.hpp"

namespace gcmeter::sources::hsperf {

/// Twice the largest file that HotSpot can be told to make.
inline constexpr std::size_t size_limit = std::size_t{4} << 20U;

/// Fails if the bytes are not a counter file. Damage further in is reported in `Counters::damage`.
Result<model::Counters> decode(std::string_view bytes);

/// Reads a file or pipe, from its start where it has one. It never maps or locks the file, which its owner may
/// shrink at any time.
Result<model::Counters> read(const File& file);

}  // namespace gcmeter::sources::hsperf
