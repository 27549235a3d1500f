#pragma once

#include <span>
#include <string>

#include "model/query.hpp"
#include "model/result.hpp"

namespace gcmeter::app {

/// One profile from logs, recordings, counter files and saved profiles, in any order. "-" is standard input.
Result<model::Profile> report_files(std::span<const std::string> paths, model::Query query);

}  // namespace gcmeter::app
