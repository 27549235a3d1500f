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
/// The other pauses that it would have put off.
Count partial_pauses(const Case& c);
/// Whether they came at least every ten seconds. Concurrent cycles cost CPU, and hardly any pause.
bool are_frequent(const Case& c, std::int64_t collections);

/// The start of a finding on the collections that had this motive: how many, and what they cost.
Found collections_for(const Case& c, Motive motive, std::string_view why);
StopTest stops_for(std::function<bool(Motive)> is_wanted);

/// The stops in which the collector ran out of room: it failed, or made a full collection.
bool ran_out_of_room(const model::Stop& stop);
/// Whether its pauses are far longer than any collector works on a heap of this size.
bool is_beyond_any_work(const Case& c, const model::Stop& stop);
/// Charges a finding on a heap that is too small with what a larger one removes of the other pauses too.
void add_cost_of_partial_pauses(const Case& c, Found& found);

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
/// Whether the live set fills half of the heap, or of its old generation. Nothing if sizes are unknown.
std::optional<bool> is_crowded(const Case& c);

/// What was allocated between two young collections, on average.
std::int64_t usual_eden(const Case& c);
/// What young collections left free of the heap, on average.
std::int64_t usual_room(const Case& c);
/// The share of all that was allocated which young collections promoted.
double promoted_share(const Case& c);
/// Whether young collections are frequent although the heap has room for a far larger eden.
bool is_eden_held_down(const Case& c);
/// By how much a larger heap is to multiply eden.
std::int64_t growth_of_eden(const Case& c);

}  // namespace gcmeter::findings
