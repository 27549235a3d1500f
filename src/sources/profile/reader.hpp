#pragma once

#include "model/profile.hpp"
#include "sources/input/stream.hpp"

namespace gcmeter::sources::profile {

/// The profiles in a file: one, or one a line as `stat --interval` writes them. It throws `InputError`.
std::vector<model::Profile> read(input::Stream& stream, std::string_view file = "");

}  // namespace gcmeter::sources::profile
