#pragma once

#include "analysis/merge/recorded_run.hpp"

namespace gcmeter::analysis {

/// Gives a run that has counters what its log or recording knows, and holds the one against the other. Where the log
/// has less, the totals are those of the counters and the other figures are lower bounds. `shift` is the position in
/// the run at which the log's positions start.
void add_log(model::MeasuredRun& counted, RecordedRun log, WallTime shift = {});

/// Whether the counters of `counted` saw stops that are not in `log`.
bool counts_more(const model::Run& counted, const RecordedRun& log);

void shift_stops(std::vector<model::Stop>& stops, WallTime shift);

/// The same with the stops that polling found in the same window. The totals stay those of the counters.
void add_polled(model::MeasuredRun& counted, model::MeasuredRun polled);

/// For a run whose stops are those of its log: only polling knows which thread they waited for.
void add_late_threads(model::Run& logged, const model::Run& polled);

/// The stronger of the two signs. Polling has to guess which pauses shared a safepoint, so a log that has every
/// safepoint settles a sign that polling is not sure of.
std::optional<model::OutOfMemory> lack_of_memory(const model::Run& logged, std::optional<model::OutOfMemory> polled);

}  // namespace gcmeter::analysis
