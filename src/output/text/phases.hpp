#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <string>

#include "model/detail.hpp"

namespace gcmeter::output {

/// The phase tree, or about so many of the rows that matter most. A parent's "(other)" covers its rows that are left
/// out.
std::string phase_text(std::span<const model::Phase> phases, std::optional<std::size_t> most_rows);

}  // namespace gcmeter::output
