#pragma once

#include <optional>
#include <span>
#include <string>

#include "model/difference.hpp"
#include "model/query.hpp"
#include "model/result.hpp"

namespace gcmeter::app {

struct DiffSide {
  std::span<const std::string> paths{};
  model::Query query{};  ///< Its window and its names count.
};

/// Each side is read as `report` reads it. Without `warm_up`, the usual one is left out.
Result<model::Difference> diff_files(const DiffSide& before, const DiffSide& after, std::optional<WallTime> warm_up);

}  // namespace gcmeter::app
