#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace gcmeter::sources::hotspot_log {

/// Notices the collections that a log lacks. HotSpot numbers them without gaps, but one may first be mentioned after a
/// later one.
class CollectionIds {
 public:
  struct Gap {
    std::int64_t first;
    std::int64_t last;
    std::string_view file;  ///< With `line`, the place that follows it.
    std::size_t line;
  };

  /// The ids before this one are accounted for.
  void go_on_from(std::int64_t id) { next_ = id; }

  void add(std::int64_t id, std::string_view file, std::size_t line) {
    if (next_ && id < *next_) return gaps_.empty() ? void() : fill(id);
    if (next_ && id > *next_) {
      if (gaps_.size() >= most_gaps) gaps_.erase(gaps_.begin() + 1);
      gaps_.push_back({*next_, id - 1, file, line});
      missing_ += id - *next_;
    }
    next_ = id + 1;
  }

  /// Whether any is missing between the two, which are not counted.
  bool lacks_any_between(std::int64_t before, std::int64_t after) const {
    return std::ranges::any_of(gaps_, [=](const Gap& gap) { return gap.last > before && gap.first < after; });
  }
  std::int64_t missing() const { return missing_; }
  const Gap* first_gap() const { return gaps_.empty() ? nullptr : gaps_.data(); }

 private:
  /// The first and the latest are kept.
  static constexpr std::size_t most_gaps = 16;

  void fill(std::int64_t id) {
    auto gap = std::ranges::find_if(gaps_, [id](const Gap& each) { return each.first <= id && id <= each.last; });
    if (gap == gaps_.end()) return;
    --missing_;
    const Gap later{id + 1, gap->last, gap->file, gap->line};
    gap->last = id - 1;
    gap = gap->first < id ? gap + 1 : gaps_.erase(gap);
    if (later.first <= later.last && gaps_.size() < 2 * most_gaps) gaps_.insert(gap, later);
  }

  std::optional<std::int64_t> next_;
  std::vector<Gap> gaps_;
  std::int64_t missing_ = 0;
};

}  // namespace gcmeter::sources::hotspot_log
