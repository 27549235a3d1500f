#include "sources/untangle/copies.hpp"

#include <algorithm>
#include <map>

#include "sources/text/scan.hpp"
#include "sources/untangle/moments.hpp"

namespace gcmeter::sources::untangle {
namespace {

using Words = std::uint32_t;
/// The piece that a line is from, and its kind of decorators.
using Output = std::pair<std::uint16_t, std::uint8_t>;

Words words_in(const Entry& entry) {
  return entry.words ^ entry.hint;
}

/// Keeps each line as often as one output has it. Where an output has every line of the moment twice, it is two.
void pass_moment(std::span<const KeptLine> lines, const OnLine& visit) {
  if (lines.size() == 1) return visit(lines[0].entry, lines[0].text);
  const auto output_of = [](const Entry& entry) { return Output{entry.source, entry.shape}; };
  std::map<std::pair<Output, Words>, int> counts;
  for (const KeptLine& line : lines) {
    if (line.entry.kind != LineKind::other || line.entry.shape == 0)
      ++counts[{output_of(line.entry), words_in(line.entry)}];
  }
  std::map<Output, int> copies;
  for (const auto& [key, count] : counts) {
    int& least = copies.try_emplace(key.first, count).first->second;
    least = std::min(least, count);
  }
  counts.clear();
  std::map<Words, int> kept;
  for (const auto& [entry, text] : lines) {
    const int earlier = counts[{output_of(entry), words_in(entry)}]++;
    const int wanted = entry.is_unique ? 1 : 1 + (earlier / std::max(copies[output_of(entry)], 1));
    int& so_far = kept[words_in(entry)];
    if (so_far >= wanted) continue;
    ++so_far;
    visit(entry, text);
  }
}

int clocks_of(const Entry& entry) {
  return (entry.uptime != LineFacts::none ? 2 : 0) + (entry.epoch != LineFacts::none ? 1 : 0);
}

}  // namespace

void without_copies(const std::function<void(const OnLine&)>& feed, const OnLine& visit) {
  Moments moments{[&](std::span<const KeptLine> lines) { pass_moment(lines, visit); }};
  // A JVM writes each line to one output after the other, and their clocks may be rounded differently.
  std::optional<KeptLine> last;
  feed([&](const Entry& entry, std::string_view text) {
    const bool is_copy = last && entry.words == last->entry.words && entry.source == last->entry.source &&
                         (entry.hint == last->entry.hint || entry.shape != last->entry.shape) &&
                         std::abs(entry.since(last->entry).value_or(0)) <= millisecond;
    if (is_copy && clocks_of(entry) <= clocks_of(last->entry)) return;
    if (!last) {
      last.emplace();
    } else if (!is_copy) {
      moments.add(last->entry, last->text);
    }
    last->entry = entry;
    last->text = text;
  });
  if (last) moments.add(last->entry, last->text);
  moments.finish();
}

}  // namespace gcmeter::sources::untangle
