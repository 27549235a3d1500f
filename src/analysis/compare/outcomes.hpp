#pragma once

#include "model/difference.hpp"

namespace gcmeter::analysis {

/// Adds the changes that are no steady figures: a lack of memory, full collections, and the requests.
void add_outcomes(model::Difference& difference);

/// Takes back each verdict on a time that waiting for a CPU may explain, unless the set-up explains that waiting.
void allow_for_the_host(model::Difference& difference);

}  // namespace gcmeter::analysis
