#pragma once

#include <functional>
#include <vector>

#include "sources/logs/syntax.hpp"
#include "sources/sorter.hpp"

/// Puts lines that are kept in a temporary file in the order in which they were written.
namespace gcmeter::sources::logs {

using LineFile = RecordFile<LineFacts>;

/// Which way the lines of a stream run. A service may give them newest first. If it sorts them by time, those of one
/// millisecond may run either way, or be in no order.
class Direction {
 public:
  void add(const LineFacts& line);

  bool is_as_written() const;
  bool is_newest_first() const { return forward_steps_ < 0; }
  bool are_ties_reversed() const;
  bool are_ties_scrambled() const;

 private:
  LineFacts last_;
  std::int64_t forward_steps_ = 0;  ///< Steps forward in time, minus steps back.
  std::int64_t ties_in_order_ = 0;  ///< A tie is two lines in a row that have the same time.
  std::int64_t ties_reversed_ = 0;
  /// Ties with a pause before a safepoint, minus those with it after. It is weaker evidence, for logs of brief pauses.
  std::int64_t pauses_before_safepoints_ = 0;
};

/// A line with no key stays behind the line before it, and a file's header stays before the line after it.
using KeyOf = std::function<std::optional<SortKey>(const Line&)>;

/// Appends a sorted copy of the lines to their file.
SortedParts sorted(LineFile& file, ByteRange lines, const KeyOf& key_of);

struct OrderedLines {
  ByteRange range;
  bool has_scrambled_rows;
};
/// Turns the lines of one stream round if they are newest first, and mends the order within each millisecond.
OrderedLines oldest_first(LineFile& file, ByteRange lines);

}  // namespace gcmeter::sources::logs
