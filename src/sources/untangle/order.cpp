#include "sources/untangle/order.hpp"

#include <algorithm>
#include <array>
#include <queue>
#include <tuple>

#include "sources/untangle/moments.hpp"

namespace gcmeter::sources::untangle {
namespace {

constexpr std::size_t room_for_sorting = std::size_t{24} << 20U;
/// Ties are scrambled if the rarer order is at least one in this many.
constexpr std::int64_t rarest_order = 5;

int direction(const LineFacts& before, const LineFacts& after) {
  // Dates rise even where several JVMs take turns.
  const bool are_dated = before.epoch != LineFacts::none && after.epoch != LineFacts::none;
  std::int64_t step = are_dated ? after.epoch - before.epoch : after.since(before).value_or(0);
  if (!before.has_time() && before.gc_id != LineFacts::none && after.gc_id != LineFacts::none)
    step = after.gc_id - before.gc_id;
  return step == 0 ? 0 : static_cast<int>(step / std::abs(step));
}

/// Whether a JVM writes the second straight after the first.
bool leads_to(const LineFacts& first, const LineFacts& then) {
  if (then.kind == LineKind::safepoint)
    return first.kind == LineKind::cpu_times || (first.kind == LineKind::collection && first.duration > 0);
  if (first.gc_id != then.gc_id) return false;
  return (first.kind == LineKind::row && then.kind == LineKind::collection && then.opens_a_collection) ||
         (first.kind == LineKind::collection && then.kind == LineKind::cpu_times);
}

}  // namespace

Survey survey_of(Tape& tape) {
  Survey survey;
  Entry last;
  Entry last_placed;
  std::array<std::uint32_t, 4> recent{};
  std::size_t unique_lines = 0;
  tape.for_each([&](const Entry& entry, std::string_view) {
    if (entry.kind == LineKind::other) return;
    ++survey.lines;
    survey.hinted += entry.hint != 0 ? 1 : 0;
    survey.timed += entry.has_time() ? 1 : 0;
    survey.with_uptime += entry.uptime != LineFacts::none ? 1 : 0;
    survey.with_epoch += entry.epoch != LineFacts::none ? 1 : 0;
    if (entry.is_unique) {
      survey.repeats += std::ranges::count(recent, entry.words ^ entry.hint);
      recent.at(unique_lines++ % recent.size()) = entry.words ^ entry.hint;
    }
    if (!entry.continues_a_record && entry.since(last) == 0) {
      survey.ties_in_order += leads_to(last, entry) ? 1 : 0;
      survey.ties_reversed += leads_to(entry, last) ? 1 : 0;
    }
    last = entry;
    if (entry.continues_a_record || (!entry.has_time() && entry.gc_id == LineFacts::none)) return;
    survey.forward += direction(std::exchange(last_placed, entry), entry);
  });
  return survey;
}

TapePtr reversed(Tape& tape) {
  auto turned = std::make_shared<Tape>(tape.shelf());
  tape.for_each_backwards(turned->appender());
  return turned;
}

bool are_ties_scrambled(const Survey& survey) {
  const auto [rarer, commoner] = std::minmax(survey.ties_in_order, survey.ties_reversed);
  return rarer > 0 && rarer * rarest_order >= commoner;
}

TapePtr with_ties_in_order(TapePtr tape, const Survey& survey) {
  const bool is_scrambled = are_ties_scrambled(survey);
  if (!is_scrambled && survey.ties_reversed <= survey.ties_in_order) return tape;
  auto ordered = std::make_shared<Tape>(tape->shelf());
  Moments moments{[&](std::span<KeptLine> lines) {
    const auto place = [](const KeptLine& line) {
      const Entry& entry = line.entry;
      return std::tuple{entry.kind == LineKind::safepoint, entry.gc_id, entry.kind};
    };
    if (is_scrambled) {
      std::ranges::stable_sort(lines, {}, place);
    } else {
      std::ranges::reverse(lines);
    }
    for (const KeptLine& line : lines) ordered->append(line.entry, line.text);
  }};
  tape->for_each(moments.adder());
  moments.finish();
  return ordered;
}

TapePtr sorted(Tape& tape, Clock clock) {
  std::vector<MergedSpan> parts;
  std::vector<KeptLine> lines;
  std::size_t bytes = 0;
  const auto write_part = [&] {
    std::ranges::stable_sort(lines, {}, [clock](const KeptLine& line) { return line.entry.*clock; });
    const auto part = std::make_shared<Tape>(tape.shelf());
    for (const KeptLine& line : lines) part->append(line.entry, line.text);
    part->seal();
    if (!lines.empty()) parts.push_back({{part, 0, part->end()}, lines.front().entry.*clock});
    lines.clear();
    bytes = 0;
  };
  std::int64_t now = 0;
  std::size_t header_lines = 0;
  tape.for_each([&](const Entry& entry, std::string_view text) {
    // The header of a legacy log has no stamp, and belongs to what follows it.
    if (entry.*clock != LineFacts::none) {
      now = entry.*clock;
      // NOLINTNEXTLINE(misc-const-correctness): it overlooks a write through a pointer to a member.
      for (KeptLine& line : std::span{lines}.last(std::min(lines.size(), std::exchange(header_lines, 0))))
        line.entry.*clock = now;
    } else if (header_lines > 0 || entry.kind == LineKind::banner || entry.kind == LineKind::rotation) {
      ++header_lines;
    }
    lines.push_back({entry, std::string{text}});
    lines.back().entry.*clock = now;
    bytes += (2 * sizeof(KeptLine)) + text.size();
    if (bytes > room_for_sorting) write_part();
  });
  write_part();
  auto whole = std::make_shared<Tape>(tape.shelf());
  merge(parts, clock, whole->appender());
  return whole;
}

void merge(std::span<const MergedSpan> spans, Clock clock, const OnLine& visit) {
  using Turn = std::pair<std::int64_t, std::size_t>;
  std::priority_queue<Turn, std::vector<Turn>, std::greater<>> turns;
  for (std::size_t i = 0; i < spans.size(); ++i) turns.emplace(spans[i].start, i);
  // Only the spans that have begun and not ended hold a block.
  std::vector<std::unique_ptr<Tape::Reader>> readers(spans.size());
  while (!turns.empty()) {
    Turn turn = turns.top();
    turns.pop();
    std::unique_ptr<Tape::Reader>& reader = readers[turn.second];
    const Span& span = spans[turn.second].span;
    bool has_line = reader != nullptr;
    if (!reader) {
      reader = std::make_unique<Tape::Reader>(*span.tape, span.from, span.to);
      has_line = reader->next();
    }
    for (; has_line; has_line = reader->next()) {
      if (clock) turn.first = std::max(turn.first, reader->entry.*clock);
      if (!turns.empty() && turns.top() < turn) break;
      reader->entry.source = static_cast<std::uint16_t>(turn.second);
      visit(reader->entry, reader->text);
    }
    has_line ? turns.push(turn) : reader.reset();
  }
}

}  // namespace gcmeter::sources::untangle
