#pragma once

#include <functional>
#include <span>
#include <vector>

#include "sources/untangle/tape.hpp"

namespace gcmeter::sources::untangle {

/// Gathers the lines that follow one another with the same stamp, or in a log without stamps with the same id.
class Moments {
 public:
  explicit Moments(std::function<void(std::span<KeptLine>)> on_moment) : on_moment_{std::move(on_moment)} {}

  void add(const Entry& entry, std::string_view text) {
    const bool is_placed = entry.has_time() || entry.gc_id != LineFacts::none;
    const auto since = entry.since(last_);
    const bool is_later = since ? *since != 0 : entry.gc_id != last_.gc_id;
    if ((is_placed && is_later) || count_ == most_lines || bytes_ > most_bytes) finish();
    if (is_placed) last_ = entry;
    if (count_ == lines_.size()) lines_.emplace_back();
    lines_[count_].entry = entry;
    lines_[count_++].text = text;
    bytes_ += text.size();
  }
  OnLine adder() { return std::bind_front(&Moments::add, this); }

  void finish() {
    if (count_ > 0) on_moment_(std::span{lines_}.first(count_));
    if (bytes_ > most_bytes) lines_.clear();
    count_ = bytes_ = 0;
  }

 private:
  static constexpr std::size_t most_lines = 8192;
  static constexpr std::size_t most_bytes = std::size_t{1} << 20U;

  std::function<void(std::span<KeptLine>)> on_moment_;
  std::vector<KeptLine> lines_;
  std::size_t count_ = 0;
  std::size_t bytes_ = 0;
  Entry last_;
};

}  // namespace gcmeter::sources::untangle
