#pragma once

#include <optional>
#include <span>
#include <string>

#include "model/answer.hpp"
#include "model/difference.hpp"
#include "model/gate.hpp"
#include "model/query.hpp"
#include "model/request_log.hpp"
#include "model/sizing.hpp"

/// What each command makes of logs, recordings, counter files and saved profiles, in any order. "-" is standard input,
/// and a folder stands for the files in it. They throw `InputError`.
namespace gcmeter::app {

model::Profile report_files(std::span<const std::string> paths, model::Query query);

/// The same, with what the stops added to the requests, if any files of those are given.
model::Profile report_with_requests(std::span<const std::string> paths, model::Query query,
                                    const model::RequestFiles& requests);

/// The profile of the files, and what it says of the query's focus.
std::pair<model::Profile, model::Answer> explain_files(std::span<const std::string> paths, const model::Query& query);

model::Sizing size_files(std::span<const std::string> paths, model::Query query, const model::SizeRequest& request);

struct DiffSide {
  std::span<const std::string> paths{};
  model::Query query{};
};

struct DiffRequest {
  std::optional<WallTime> warm_up{};  ///< Without it, the usual one is left out of a service's runs.
  bool is_job = false;
  model::RequestFiles requests{};  ///< Those of both sides.
};

/// Each side is read as `report` reads it.
model::Difference diff_files(const DiffSide& before, const DiffSide& after, const DiffRequest& request);

/// Files are joined as `report` joins them, and each run is one sample.
model::GateResult check_files(std::span<const std::string> candidate, std::span<const std::string> baseline,
                              const model::GateRules& rules, const model::Query& query);

}  // namespace gcmeter::app
