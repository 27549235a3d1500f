#include "sources/untangle/writers.hpp"

#include <algorithm>
#include <map>

#include "sources/text/scan.hpp"

namespace gcmeter::sources::untangle {
namespace {

constexpr std::size_t most_writers = 5'000;
/// A thread may be held up between reading the two clocks.
constexpr std::int64_t start_error = 250 * millisecond;
/// Each of them is rounded.
constexpr std::int64_t start_rounding = 2 * millisecond;

/// The start among them that is nearest to this one, if any is within the error.
auto nearest_start(std::map<std::int64_t, TapePtr>& starts, std::int64_t start, std::int64_t error) {
  auto best = starts.end();
  for (auto each = starts.lower_bound(start - error); each != starts.end() && each->first <= start + error; ++each) {
    if (best == starts.end() || std::abs(each->first - start) < std::abs(best->first - start)) best = each;
  }
  return best;
}

}  // namespace

std::vector<std::pair<std::uint32_t, TapePtr>> split_by_hint(Tape& tape) {
  struct Part {
    TapePtr tape;
    bool has_ids = false;
    bool has_collections = false;
  };
  std::map<std::uint32_t, Part> parts;
  std::size_t lines = 0;
  tape.for_each([&](const Entry& entry, std::string_view) {
    if (entry.hint == 0 || entry.kind == LineKind::other || parts.size() > most_writers) return;
    ++lines;
    Part& part = parts[entry.hint];
    part.has_ids |= entry.gc_id != LineFacts::none;
    part.has_collections |= entry.kind == LineKind::collection;
  });
  // A thread's id gives parts that have a share of each collection, and a serial number parts of one line.
  const auto is_a_thread = [](const auto& each) { return each.second.has_ids && !each.second.has_collections; };
  if (parts.size() < 2 || parts.size() > std::min(most_writers, lines / 2) || std::ranges::any_of(parts, is_a_thread))
    return {};

  std::vector<std::pair<std::uint32_t, TapePtr>> split;
  split.reserve(parts.size());
  for (auto& [hint, part] : parts) split.emplace_back(hint, part.tape = std::make_shared<Tape>(tape.shelf()));
  Tape* current = split.front().second.get();
  tape.for_each([&](const Entry& entry, std::string_view text) {
    if (const auto part = parts.find(entry.hint); part != parts.end()) current = part->second.tape.get();
    current->append(entry, text);
  });
  return split;
}

std::vector<TapePtr> split_by_start(Tape& tape) {
  std::map<std::int64_t, TapePtr> starts;
  std::vector<TapePtr> split;
  // Announcements come first, since they tell apart even JVMs that started together.
  for (const bool announcements : {true, false}) {
    tape.for_each([&](const Entry& entry, std::string_view) {
      const auto start = entry.jvm_start();
      if (!start || (entry.kind == LineKind::announcement) != announcements || starts.size() > most_writers) return;
      if (nearest_start(starts, *start, announcements ? start_rounding : start_error) == starts.end())
        starts[*start] = split.emplace_back(std::make_shared<Tape>(tape.shelf()));
    });
  }
  if (starts.size() < 2 || starts.size() > most_writers) return {};

  constexpr std::size_t longest_header = 16;
  std::vector<KeptLine> header;
  Tape* current = split.front().get();
  tape.for_each([&](const Entry& entry, std::string_view text) {
    const auto start = entry.jvm_start();
    if (start) current = nearest_start(starts, *start, start_error)->second.get();
    const bool is_in_header = !header.empty() || entry.kind == LineKind::banner || entry.kind == LineKind::rotation;
    if (!start && is_in_header && header.size() < longest_header) return header.push_back({entry, std::string{text}});
    for (const KeptLine& line : std::exchange(header, {})) current->append(line.entry, line.text);
    current->append(entry, text);
  });
  return split;
}

}  // namespace gcmeter::sources::untangle
