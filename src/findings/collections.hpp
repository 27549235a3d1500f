#pragma once

#include "findings/finding_kind.hpp"
#include "model/sizes.hpp"

/// What the rules ask about the collections of a whole run, and about its heap. Sizes are in bytes.
namespace gcmeter::findings {

using model::mebibyte;

std::int64_t all_collections(const Case& c);
Count all_pauses(const Case& c);
/// The full collections that a larger heap would have put off.
Count fulls_for_room(const Case& c);
/// Whether they came at least every ten seconds. Concurrent cycles cost CPU, and hardly any pause.
bool are_frequent(const Case& c, std::int64_t collections);

/// The start of a finding on the collections that had this motive: how many, and what they cost.
Found collections_for(const Case& c, Motive motive, std::string_view why);
StopTest stops_for(std::function<bool(Motive)> is_wanted);

/// Zero if it is unknown, and so small that a product of a few such sizes cannot overflow.
std::int64_t bounded(std::optional<std::int64_t> bytes);
const model::PoolFigures* pool_of(const model::Run& run, model::Pool pool);
/// The most that was committed. Zero if it is unknown, as are the next two.
std::int64_t heap_capacity(const Case& c);
/// The limit, or else the most that was committed.
std::int64_t heap_size(const Case& c);
/// An upper bound of the live set at its largest.
std::int64_t live_at_most(const Case& c);
/// The least that collections of the whole heap left in the second half of the run, if there were any.
std::optional<std::int64_t> usual_live(const Case& c);

}  // namespace gcmeter::findings
