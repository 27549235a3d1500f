#pragma once

#include <algorithm>
#include <map>
#include <vector>

#include "sources/memory/memory.hpp"

namespace gcmeter::sources::resident {

/// The addresses that have not been given to any part yet, so that none is counted twice.
class Unclaimed {
 public:
  using Range = memory::Range;

  /// It must not overlap another. Neighbours stay apart.
  void add(Range range) {
    if (range.begin < range.end) ends_[range.begin] = range.end;
  }

  /// Removes what it has of the range, and returns that.
  std::vector<Range> take(Range wanted) {
    std::vector<Range> taken;
    auto next = ends_.upper_bound(wanted.begin);
    if (piece_at(wanted.begin).size() > 0) --next;
    while (wanted.begin < wanted.end && next != ends_.end() && next->first < wanted.end) {
      const Range piece{next->first, next->second};
      next = ends_.erase(next);
      taken.push_back({std::max(piece.begin, wanted.begin), std::min(piece.end, wanted.end)});
      add({piece.begin, wanted.begin});
      add({wanted.end, piece.end});
    }
    return taken;
  }

  /// It is empty if the address has been claimed.
  Range piece_at(memory::Address address) const {
    const auto next = ends_.upper_bound(address);
    if (next == ends_.begin() || std::prev(next)->second <= address) return {};
    return {std::prev(next)->first, std::prev(next)->second};
  }

  std::vector<Range> pieces() const {
    std::vector<Range> all;
    all.reserve(ends_.size());
    for (const auto& [begin, end] : ends_) all.push_back({begin, end});
    return all;
  }

 private:
  std::map<memory::Address, memory::Address> ends_;
};

}  // namespace gcmeter::sources::resident
