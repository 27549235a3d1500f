#pragma once

#include "model/profile.hpp"
#include "model/result.hpp"

namespace gcmeter::app {

/// Makes each Python that a command starts load gcmeter's module.
Result<void> preload_python_module();

void warn_if_python_unseen(model::Profile& profile);

}  // namespace gcmeter::app
