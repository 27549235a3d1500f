#include "sources/logs/line_order.hpp"

#include <algorithm>

namespace gcmeter::sources::logs {
namespace {

/// Dates come first, because they rise even where several JVMs take turns.
std::int64_t step_between(const LineFacts& before, const LineFacts& after) {
  if (before.time.epoch != none && after.time.epoch != none) return after.time.epoch - before.time.epoch;
  return after.time.since(before.time).value_or(before.id != none && after.id != none ? after.id - before.id : 0);
}

/// Whether a JVM writes the second straight after the first.
bool leads_to(const LineFacts& first, const LineFacts& then) {
  // A brief pause may also come after another's safepoint within the same millisecond.
  const bool is_long_pause = first.kind == LineKind::pause && first.duration > millisecond;
  if (then.kind == LineKind::safepoint) return first.kind == LineKind::cpu_times || is_long_pause;
  return first.id == then.id && ((first.kind == LineKind::row && then.opens_a_collection) ||
                                 (first.kind == LineKind::pause && then.kind == LineKind::cpu_times));
}

}  // namespace

void Direction::add(const LineFacts& line) {
  if (!line.is_placed() || line.number == last_.number) return;
  const LineFacts last = std::exchange(last_, line);
  if (const std::int64_t step = step_between(last, line); step != 0) {
    forward_steps_ += step > 0 ? 1 : -1;
  } else if (line.time) {
    ties_in_order_ += leads_to(last, line) ? 1 : 0;
    ties_reversed_ += leads_to(line, last) ? 1 : 0;
    if (last.duration > 0 && line.duration > 0 && last.kind != line.kind)
      pauses_before_safepoints_ += last.kind == LineKind::pause ? 1 : -1;
  }
}

bool Direction::is_as_written() const {
  return !is_newest_first() && !are_ties_reversed() && !are_ties_scrambled();
}

bool Direction::are_ties_reversed() const {
  if (ties_reversed_ != ties_in_order_) return ties_reversed_ > ties_in_order_;
  return is_newest_first() && pauses_before_safepoints_ <= 0;
}

bool Direction::are_ties_scrambled() const {
  constexpr std::int64_t rarest_order = 5;
  const auto [rarer, commoner] = std::minmax(ties_in_order_, ties_reversed_);
  return rarer > 0 && rarer * rarest_order >= commoner;
}

SortedParts sorted(LineFile& file, ByteRange lines, const KeyOf& key_of) {
  constexpr std::size_t longest_header = 64;
  Sorter<LineFacts> sorter;
  SortKey key{};
  std::vector<std::pair<LineFacts, std::string>> header;
  const auto add_header = [&] {
    for (const auto& [facts, text] : header) sorter.add(key, facts, text);
    header.clear();
  };
  Line line;
  for (auto reader = file.read(lines); reader.next(line, line.text);) {
    const auto own_key = key_of(line);
    const bool is_in_header = !header.empty() || line.kind == LineKind::file_header || line.kind == LineKind::banner;
    if (!own_key && is_in_header && header.size() < longest_header) {
      header.emplace_back(line, line.text);
      continue;
    }
    key = own_key.value_or(key);
    add_header();
    sorter.add(key, line, line.text);
  }
  add_header();
  return sorter.append_to(file);
}

OrderedLines oldest_first(LineFile& file, ByteRange lines) {
  Direction direction;
  Line line;
  for (auto reader = file.read(lines); reader.next(line, line.text);) direction.add(line);
  if (direction.is_as_written()) return {lines, false};

  const bool is_scrambled = direction.are_ties_scrambled();
  LineFacts last;
  std::int64_t moment = 0;
  const auto parts = sorted(file, lines, [&](const Line& each) {
    // The lines of one record have one number, and so they keep their order.
    if (each.is_placed() && each.number != last.number && step_between(std::exchange(last, each), each) != 0)
      moment += direction.is_newest_first() ? -1 : 1;
    constexpr std::int64_t kinds = 16;
    const std::int64_t by_kind =
        each.kind == LineKind::safepoint ? INT64_MAX : ((each.id % INT32_MAX) * kinds) + static_cast<int>(each.kind);
    const std::int64_t by_number = direction.are_ties_reversed() ? -std::int64_t{each.number} : each.number;
    return SortKey{0, moment, is_scrambled ? by_kind : by_number};
  });
  file.release(lines);
  return {parts.begin()->second, is_scrambled};
}

}  // namespace gcmeter::sources::logs
