#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "sources/untangle/tape.hpp"

namespace gcmeter::sources::untangle {

inline constexpr std::size_t most_pieces = 20'000;

/// Lines that one JVM wrote one after the other.
struct Piece {
  Span span{};
  std::string origin{};
  std::size_t stream = 0;
  std::size_t file = 0;

  LineFacts first{};  ///< The first and last lines with a time.
  LineFacts last{};
  std::int64_t first_id = LineFacts::none;
  std::int64_t last_id = LineFacts::none;  ///< The highest.
  std::int64_t longest_silence = 0;
  std::int64_t collections = 0;
  /// A few of its collections, evenly spread.
  std::vector<LineFacts> marks{};
  std::int64_t mark_step = 1;

  bool is_announced = false;
  bool is_rotated = false;  ///< A header says that it is one file of a set.
  bool has_safepoints = false;
  bool has_several_writers = false;
  bool has_scrambled_ties = false;

  bool has_ids() const { return first_id != LineFacts::none; }
  bool has_events() const { return has_ids() || collections > 0 || has_safepoints; }
  void add(const Entry& entry);
};

struct Cutting {
  std::vector<Piece> pieces{};
  /// Cuts where the lines neither start a JVM nor go back to before the piece, as the files of a set do.
  std::size_t overlaps = 0;
  /// Those of them that look like another JVM taking its turn.
  std::size_t turns = 0;
  std::size_t gaps = 0;  ///< In the ids, inside pieces.
  bool is_whole = true;  ///< False if it gave up, for the number of pieces.
};

/// Cuts wherever a JVM starts, or its time or ids go back.
Cutting cut(const TapePtr& tape);

}  // namespace gcmeter::sources::untangle
