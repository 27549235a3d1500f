#pragma once

#include <vector>

#include "model/query.hpp"
#include "sources/input/inputs.hpp"

namespace gcmeter::app {

/// Leaves out the recorder's files that the query does not concern, so that a week need not be read for one minute, and
/// those that are cut before their first event. Where the recorder's files are all the inputs, it gives a daily focus
/// its date, notes what the record lacks of that time, and returns true if there is a focus with a date. It throws
/// `InputError` if nothing is left.
bool choose_recorded_files(std::vector<sources::input::Input>& inputs, model::Query& query,
                           std::vector<model::Warning>& warnings);

}  // namespace gcmeter::app
