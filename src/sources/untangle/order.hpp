#pragma once

#include <cstdint>
#include <span>

#include "sources/untangle/tape.hpp"

/// Puts the lines of one stream in the order in which they were written.
namespace gcmeter::sources::untangle {

/// What one pass over a tape shows.
struct Survey {
  std::int64_t lines = 0;  ///< Of a JVM's. So are all those below.
  std::int64_t hinted = 0;
  std::int64_t timed = 0;
  std::int64_t with_uptime = 0;
  std::int64_t with_epoch = 0;
  std::int64_t repeats = 0;
  std::int64_t forward = 0;  ///< Steps from line to line, less those that go back.
  // Pairs of one moment that come as they are written, or the other way round.
  std::int64_t ties_in_order = 0;
  std::int64_t ties_reversed = 0;
};
Survey survey_of(Tape& tape);

TapePtr reversed(Tape& tape);

/// A service that sorts by time may leave the lines of one millisecond in any order.
bool are_ties_scrambled(const Survey& survey);
/// The tape itself where they are in order.
TapePtr with_ties_in_order(TapePtr tape, const Survey& survey);

/// A clock of the lines, or null for none.
using Clock = std::int64_t LineFacts::*;
/// Lines without a stamp stay behind the line that they follow.
TapePtr sorted(Tape& tape, Clock clock);

struct MergedSpan {
  Span span;
  std::int64_t start;  ///< Its first time on the clock.
};
/// Each keeps its own order, and of equal times the earlier span comes first. It sets each entry's `source`.
void merge(std::span<const MergedSpan> spans, Clock clock, const OnLine& visit);

}  // namespace gcmeter::sources::untangle
