#pragma once

#include "findings/finding_kind.hpp"

/// What the rules ask about the memory beside the heap. Sizes are in bytes.
namespace gcmeter::findings {

using model::Use;

/// Empty if the run has no reading.
model::MemoryPoint uses_of(const Case& c);
/// Whether a use can grow until the process is killed. The others are bounded by the JVM, or can be taken back.
bool is_unbounded(Use use);
/// What a use has beyond what ordinary applications need of it.
std::int64_t excess_of(const Case& c, Use use);
/// The use that has the largest excess, if that is notable beside the limit.
std::optional<Use> swollen_use(const Case& c);
/// The use that is to blame for a kill: the one that grew most, or else a swollen one.
std::optional<Use> use_that_killed(const Case& c);

/// Gives a finding the facts that name the use, {use_title} and {use_bytes} among them, and the remedy for any runtime.
void blame(const Case& c, Use use, Found& found);
/// The use that `blame` named.
std::optional<Use> blamed_in(const Found& found);

}  // namespace gcmeter::findings
