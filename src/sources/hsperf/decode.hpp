#pragma once

#include <cstddef>
#include <string_view>

#include "model/counters.hpp"
#include "model/result.hpp"
#include "sources/file.hpp"

namespace gcmeter::sources::hsperf {

/// Twice the largest file that HotSpot can be told to make.
inline constexpr std::size_t size_limit = std::size_t{4} << 20U;

/// Chooses counters by name.
using Filter = bool (*)(std::string_view);

/// Fails if the bytes are not a counter file. Damage further in is reported in `Counters::damage`. With a filter, so
/// is a larger choice than any runtime offers.
Result<model::Counters> decode(std::string_view bytes, Filter wanted = nullptr);

/// Reads a file or pipe, from its start where it has one. It never maps or locks the file, which its owner may
/// shrink at any time.
Result<model::Counters> read(const File& file);

/// How much of a file is in use, by its first bytes.
Result<std::size_t> used_size(std::string_view start);

/// Where a counter has its value. That never changes.
struct Place {
  std::size_t offset = 0;
  std::size_t size = 0;
};
std::map<std::string, Place, std::less<>> locate(std::string_view bytes);

}  // namespace gcmeter::sources::hsperf
