#pragma once

#include "model/profile.hpp"

/// What `run` loads into a command, so that a runtime without counters of its own publishes some.
namespace gcmeter::app {

/// These set the environment of the commands that gcmeter starts. They throw `InputError` if a file is missing.
void preload_boehm_adapter();
void preload_python_module();

void warn_if_boehm_unseen(model::Profile& profile);
void warn_if_python_unseen(model::Profile& profile);

}  // namespace gcmeter::app
