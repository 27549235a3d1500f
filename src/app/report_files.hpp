#pragma once

#include <span>
#include <string>

#include "model/profile.hpp"
#include "model/result.hpp"
#include "model/window.hpp"

namespace gcmeter::app {

/// One profile from logs, recordings, counter files and saved profiles, in any order. "-" is standard input.
Result<model::Profile> report_files(std::span<const std::string> paths, const model::Window& window);

}  // namespace gcmeter::app
