#pragma once

#include <map>
#include <set>
#include <utility>
#include <vector>

#include "sources/untangle/pieces.hpp"

namespace gcmeter::sources::untangle {

/// Finds the pieces that show one JVM over the same time, by looking for the marks of each in the lines of the others:
/// as the very same pause, or inside a safepoint.
class Agreement {
 public:
  explicit Agreement(const std::vector<Piece>& pieces);

  /// Those that have most of its pauses, or most of whose pauses it has.
  const std::set<const Piece*>& partners_of(const Piece& piece) { return partners_[&piece]; }

 private:
  std::map<const Piece*, std::set<const Piece*>> partners_;
};

/// How many of the marks of one lie within the time of the other.
std::int64_t marks_within(const Piece& marked, const Piece& other);

}  // namespace gcmeter::sources::untangle
