#pragma once

#include <optional>
#include <span>
#include <string>

#include "model/difference.hpp"
#include "model/result.hpp"

namespace gcmeter::app {

/// Each side is read as `report` reads it. Without `warm_up`, the usual one is left out.
Result<model::Difference> diff_files(std::span<const std::string> before, std::span<const std::string> after,
                                     std::optional<WallTime> warm_up);

}  // namespace gcmeter::app
