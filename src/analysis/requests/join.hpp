#pragma once

#include "model/profile.hpp"
#include "model/query.hpp"
#include "model/request_log.hpp"

namespace gcmeter::analysis {

/// Says what the stops of the runs added to the requests, and puts the requests into their timelines. The runs must
/// have been read by that query, with `tracks_stops`. It throws `InputError`.
void add_requests(model::Profile& profile, const model::RequestLog& log, const model::Query& query);

/// The count and the latency alone, of the requests in the time of these runs by their dates. Nothing if there are
/// none.
std::optional<model::Requests> requests_during(std::span<const model::Run> runs, const model::RequestLog& log);

}  // namespace gcmeter::analysis
