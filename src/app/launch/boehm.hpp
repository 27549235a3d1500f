#pragma once

#include "model/profile.hpp"
#include "model/result.hpp"

namespace gcmeter::app {

/// Makes the commands that gcmeter starts load the adapter for the Boehm collector.
Result<void> preload_boehm_adapter();

void warn_if_boehm_unseen(model::Profile& profile);

}  // namespace gcmeter::app
