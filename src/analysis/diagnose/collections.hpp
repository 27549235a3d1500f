#pragma once

#include <functional>

#include "analysis/diagnose/finding_kind.hpp"

/// What the rules ask about the collections of a whole run.
namespace gcmeter::analysis {

using Count = model::Trends::Count;

Count operator+(const Count& a, const Count& b);
std::int64_t all_collections(const model::Run& run);
Count all_pauses(const model::Run& run);
/// The full collections that a larger heap would have put off.
Count fulls_for_room(const model::Run& run);
/// 1 if the run has no wall time.
double share_of_run(const model::Run& run, WallTime time);

/// Whether these pauses take enough of the run, or one is long enough, for its owner to care.
bool matters(const model::Run& run, const Count& pauses);
/// Whether they came at least every ten seconds. Concurrent cycles cost CPU, and hardly any pause.
bool are_frequent(const model::Run& run, std::int64_t collections);

/// The start of a finding on the collections that had this motive: how many, and what they cost.
Found collections_for(const model::Run& run, model::Motive motive, std::string_view why);
std::function<bool(const model::Stop&)> stops_for(std::function<bool(model::Motive)> is_wanted);

/// The time of the outermost phases whose names pass the test. That of workers is the average one's.
WallTime time_in_phases(const model::Run& run, const std::function<bool(std::string_view)>& is_wanted);
/// A finding if those phases take that share of pauses that are worth shortening.
std::optional<Found> phase_that_fills_pauses(const model::Run& run,
                                             const std::function<bool(std::string_view)>& is_wanted, double least_share,
                                             std::string_view what);
/// Of the heap dumps and class histograms that options ask for around full collections.
WallTime time_in_dumps(const model::Run& run);

/// Whether an earlier rule has found why the collections ran.
bool has_a_reason(const model::Run& run);

}  // namespace gcmeter::analysis
