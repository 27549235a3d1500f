#pragma once

#include <span>
#include <string>

#include "analysis/requests/alignment.hpp"
#include "core/distribution.hpp"
#include "model/profile.hpp"

/// Sentences on what keeps a join from an answer. Each is empty if nothing does.
namespace gcmeter::analysis::requests {

/// Why the durations cannot be right.
std::string why_implausible(const core::Distribution& times, const Traces& traces);

/// Why the stops of these runs are not those of one server. Each has a track.
std::string why_not_one_server(std::span<model::Run* const> runs);

/// Why the requests cannot be set beside the stops. The alignment need not be checked if no offset could make GC
/// matter to the p99 of those times.
std::string why_unaligned(const model::RequestLog& log, const Traces& traces, const model::StopTrack& track,
                          const Alignment& alignment, const core::Distribution& times);

/// Why stops that may matter cannot be found among these requests. It is never empty.
std::string why_no_trace(const model::RequestLog& log);

/// Which delays by the collector the files of these runs would not show.
std::string what_is_unseen(std::span<model::Run* const> runs);

/// Why the files do not overlap, for requests in that span.
std::string why_apart(model::Period span, const model::StopTrack& track);

}  // namespace gcmeter::analysis::requests
