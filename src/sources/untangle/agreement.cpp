#include "sources/untangle/agreement.hpp"

#include <algorithm>
#include <unordered_map>

#include "sources/text/scan.hpp"

namespace gcmeter::sources::untangle {
namespace {

constexpr std::int64_t time_error = 2 * millisecond;
/// Past this many, the work of comparing each with each is not done.
constexpr std::size_t most_candidates = 16;

struct Mark {
  const LineFacts* pause;
  const Piece* piece;
};
/// For a piece with marks and another: the marks that the other has.
using Found = std::map<std::pair<const Piece*, const Piece*>, std::set<const LineFacts*>>;

void find_copies(const std::vector<Piece>& pieces, Found& found) {
  std::unordered_multimap<std::uint32_t, Mark> marks;
  for (const Piece& piece : pieces) {
    for (const LineFacts& pause : piece.marks) {
      if (!piece.is_announced && marks.count(pause.words) < most_candidates)
        marks.emplace(pause.words, Mark{&pause, &piece});
    }
  }
  for (const Piece& piece : pieces) {
    if (marks.empty() || piece.collections == 0) continue;
    for (Tape::Reader reader{*piece.span.tape, piece.span.from, piece.span.to}; reader.next();) {
      if (reader.entry.kind != LineKind::collection) continue;
      for (auto [each, end] = marks.equal_range(reader.entry.words); each != end; ++each) {
        const auto [pause, owner] = each->second;
        if (owner != &piece && std::abs(pause->since(reader.entry).value_or(0)) <= time_error)
          found[{owner, &piece}].insert(pause);
      }
    }
  }
}

void find_in_safepoints(const std::vector<Piece>& pieces, std::int64_t LineFacts::* clock, Found& found) {
  std::multimap<std::int64_t, Mark> marks;
  for (const Piece& piece : pieces) {
    for (const LineFacts& pause : piece.marks) {
      if (pause.duration > 0 && pause.*clock != LineFacts::none) marks.emplace(pause.*clock, Mark{&pause, &piece});
    }
  }
  for (const Piece& piece : pieces) {
    if (piece.collections > 0 || !piece.has_safepoints || piece.first.*clock == LineFacts::none) continue;
    for (Tape::Reader reader{*piece.span.tape, piece.span.from, piece.span.to}; reader.next();) {
      const Entry& stop = reader.entry;
      if (stop.kind != LineKind::safepoint) continue;
      auto each = marks.lower_bound(stop.*clock - stop.duration - time_error);
      for (std::size_t i = 0; i < most_candidates && each != marks.end() && each->first <= stop.*clock + time_error;
           ++i, ++each) {
        const auto [pause, owner] = each->second;
        const bool began_inside = each->first - pause->duration >= stop.*clock - stop.duration - time_error;
        if (began_inside && pause->duration <= stop.duration + microsecond) found[{owner, &piece}].insert(pause);
      }
    }
  }
}

}  // namespace

std::int64_t marks_within(const Piece& marked, const Piece& other) {
  return std::ranges::count_if(marked.marks, [&](const LineFacts& pause) {
    if (const auto since_first = pause.since(other.first))
      return *since_first >= -time_error && pause.since(other.last).value_or(0) <= 0;
    return other.first_id <= pause.gc_id && pause.gc_id <= other.last_id;
  });
}

Agreement::Agreement(const std::vector<Piece>& pieces) {
  if (pieces.size() < 2) return;
  Found found;
  find_copies(pieces, found);
  find_in_safepoints(pieces, &LineFacts::uptime, found);
  find_in_safepoints(pieces, &LineFacts::epoch, found);
  for (const auto& [pair, marks] : found) {
    const auto [marked, other] = pair;
    if (3 * std::ssize(marks) <= 2 * marks_within(*marked, *other)) continue;
    partners_[marked].insert(other);
    partners_[other].insert(marked);
  }
}

}  // namespace gcmeter::sources::untangle
