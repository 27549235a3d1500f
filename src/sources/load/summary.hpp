#pragma once

#include <span>
#include <string_view>

#include "model/field.hpp"
#include "model/load.hpp"
#include "model/result.hpp"

namespace gcmeter::sources::load {

struct Summary {
  model::Named<double> figures{};  ///< By metric. Times are in nanoseconds.
  double failed_requests = 0;
};

/// Fails unless each pattern is a regular expression with a group.
Result<void> check(std::span<const model::Measure> measures);

/// Reads what wrk, hey or ab printed, and the user's own measures, which must have passed `check`. It fails if one of
/// those finds nothing. Of several lines that have a figure, the last counts.
Result<Summary> read_summary(std::string_view printed, std::span<const model::Measure> measures);

}  // namespace gcmeter::sources::load
