#pragma once

#include <span>
#include <string>

#include "model/answer.hpp"
#include "model/query.hpp"
#include "model/result.hpp"

namespace gcmeter::app {

struct Explanation {
  model::Profile profile;
  model::Answer answer;
};

/// The profile of the files, and what it says of the query's focus.
Result<Explanation> explain_files(std::span<const std::string> paths, const model::Query& query);

}  // namespace gcmeter::app
