#pragma once

#include <initializer_list>

#include "findings/finding_kind.hpp"

/// What the rules ask about the account, and about the stops that show its rows best.
namespace gcmeter::findings {

StopTest caused_by(model::Cause cause);
/// The stops of which this row is a quarter or more.
StopTest heavy_in(model::Work row);

/// A finding if what these parts took, beyond what is ordinary, matters. `what` is the subject of its first sentence.
std::optional<Found> costly_parts(const Case& c, std::initializer_list<Part> parts, std::string_view what,
                                  StopTest is_shown_by);

/// Adds the longest stop that shows the finding to its evidence, and returns that stop. Null if none was kept.
const model::Stop* add_example(const Case& c, Found& found);
/// Adds the largest rows of the account to the evidence, for a finding whose reason no rule knows.
void add_largest_rows(const Case& c, Found& found);

/// Whether throttling explains much of the time for which the run's GC threads had no CPU.
bool is_held_by_a_cpu_limit(const model::Run& run);
/// Concurrent work suffers from a lack of CPUs too, and no stop shows it. The sums of a watched process do.
std::optional<Found> long_waits_for_a_cpu(const model::Run& run);

}  // namespace gcmeter::findings
