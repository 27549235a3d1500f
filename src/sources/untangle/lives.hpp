#pragma once

#include <vector>

#include "sources/untangle/pieces.hpp"

namespace gcmeter::sources::untangle {

/// The pieces of one JVM, in order of their starts.
struct Life {
  std::vector<const Piece*> pieces{};
  /// Some cover the same time: they are copies, or one has the pauses and another the safepoints.
  bool is_woven = false;
};

/// In the order of their first lines in the input.
std::vector<Life> lives_in(const std::vector<Piece>& pieces);

}  // namespace gcmeter::sources::untangle
