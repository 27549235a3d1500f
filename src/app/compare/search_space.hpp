#pragma once

#include "analysis/tune/search.hpp"

namespace gcmeter::app {

/// What `tune` may try on HotSpot, given a run of the user's command: the collectors that its JDK may have, with the
/// options that its findings point to.
analysis::SearchSpace space_for(const model::Run& given, const model::TuneRequest& request, std::int64_t free_bytes);

}  // namespace gcmeter::app
