#pragma once

#include <cstddef>

#include "model/profile.hpp"
#include "sources/input/stream.hpp"

namespace gcmeter::sources::profile {

inline constexpr std::size_t size_limit = std::size_t{512} << 20U;

/// The profiles in a file: one, or one a line as `stat --interval` writes them. It throws `InputError`.
std::vector<model::Profile> read(input::Stream& stream, std::string_view file = "");

}  // namespace gcmeter::sources::profile
