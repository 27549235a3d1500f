#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "model/profile.hpp"

/// The sections of a text report. Each is empty where it has nothing to show.
namespace gcmeter::output {

struct TextDetail {
  bool all = false;
  bool stops_may_overlap = false;  ///< As those of JVMs that ran at once, which have no share of wall time.
};

/// Whether GC is behind the slowest requests. It comes before the verdict.
std::string requests_text(const model::Run& run);
/// What a report opens with.
std::string verdict_text(const model::Profile& profile);
/// The few findings that matter. What to do about the first is left to the verdict, unless the text has none.
std::string findings_text(const model::Run& run, bool all, bool lacks_verdict = false);

/// The labelled lines about a run: what was read, pauses, safepoints, stalls, causes and heap.
std::string facts_text(const model::Run& run, const TextDetail& detail);

/// Why the run was stopped and where that time went. Without `all`, small rows are folded into one.
std::string account_text(const model::Costs& costs, bool all);
/// The same for where the time of one stop went.
std::string split_text(const std::vector<model::CostRow>& by_work, WallTime stopped);

/// A table of memory by pool, the age table and the settings, after a blank line.
std::string pools_text(const model::Run& run);

/// Where the memory is, what counts against its limit and what grew, each after a blank line.
std::string memory_tables(const model::Run& run);

/// What dumps, histograms and the reference chains of a recording show of the heap.
std::string contents_text(const model::Run& run, bool all);

/// The phase tree. A parent's "(other)" is the time that its rows leave.
std::string phase_text(std::span<const model::Phase> phases);

/// The tables of who allocates, whose objects stay and who calls System.gc(). They need a recording.
std::string allocation_text(const model::Run& run, bool all);

}  // namespace gcmeter::output
