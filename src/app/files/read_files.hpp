#pragma once

#include <optional>
#include <span>
#include <string>

#include "model/answer.hpp"
#include "model/difference.hpp"
#include "model/gate.hpp"
#include "model/query.hpp"
#include "model/sizing.hpp"

/// What each command makes of logs, recordings, counter files and saved profiles, in any order. "-" is standard input,
/// and a folder stands for the files in it. They throw `InputError`.
namespace gcmeter::app {

model::Profile report_files(std::span<const std::string> paths, model::Query query);

/// The profile of the files, and what it says of the query's focus.
std::pair<model::Profile, model::Answer> explain_files(std::span<const std::string> paths, const model::Query& query);

model::Sizing size_files(std::span<const std::string> paths, model::Query query, const model::SizeRequest& request);

struct DiffSide {
  std::span<const std::string> paths{};
  model::Query query{};
};

/// Each side is read as `report` reads it. Without `warm_up`, the usual one is left out.
model::Difference diff_files(const DiffSide& before, const DiffSide& after, std::optional<WallTime> warm_up);

/// Files are joined as `report` joins them, and each run is one sample.
model::GateResult check_files(std::span<const std::string> candidate, std::span<const std::string> baseline,
                              const model::GateRules& rules, const model::Query& query);

}  // namespace gcmeter::app
