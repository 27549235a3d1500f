#include "sources/logs/same_jvm.hpp"

#include <algorithm>
#include <map>
#include <set>
#include <tuple>

#include "sources/logs/seen_lines.hpp"

namespace gcmeter::sources::logs {
namespace {

/// A line may be written this long after a later one.
constexpr std::int64_t lateness = 50 * millisecond;
/// Ids that go on from one another differ by no more. OpenJ9 also numbers some lines between its pauses.
constexpr std::int64_t largest_id_step = 8;
/// So that many copies of one log are not each compared with each.
constexpr std::size_t most_candidates = 16;

using Partners = std::map<const Segment*, std::set<const Segment*>>;

/// How far apart the JVMs of two lines started, allowing for the drift of the clocks between the lines.
std::optional<std::int64_t> start_difference(LineTime a, LineTime b) {
  const auto one = a.jvm_start();
  const auto other = b.jvm_start();
  if (!one || !other) return std::nullopt;
  return std::abs(*one - *other) - (std::abs(a.uptime - b.uptime) / 10'000);
}

bool may_be_of_one_jvm(const Segment& a, const Segment& b) {
  return !a.has_several_writers && !b.has_several_writers && (a.build == b.build || a.build == 0 || b.build == 0) &&
         (a.origin == b.origin || a.origin.empty() || b.origin.empty());
}

/// How many samples of `sampled` lie within the time of `other`, at least `margin` from its ends.
std::int64_t samples_within(const Segment& sampled, const Segment& other, std::int64_t margin) {
  return std::ranges::count_if(sampled.samples, [&](const HashedEvent& event) {
    if (const auto since_first = event.time.since(other.first))
      return *since_first >= margin && other.last.since(event.time).value_or(margin) >= margin;
    return !other.has_ids() || (other.first_id <= event.id && event.id <= other.last_id);
  });
}

/// Whether it is worth reading `other` to look for the samples of `sampled`.
bool may_have_samples_of(const Segment& other, const Segment& sampled) {
  if (&other == &sampled || sampled.samples.empty() || other.samples.empty()) return false;
  // Without dates, a log that starts again in the same stream is a new run, even if its lines are the same.
  const bool starts_again = sampled.is_announced || (sampled.first == other.first && sampled.first.uptime < second);
  if (other.stream == sampled.stream && sampled.first.epoch == none && starts_again) return false;
  const bool begin_alike = other.first == sampled.first && (other.collections == 0 || sampled.collections == 0 ||
                                                            other.samples.front().hash == sampled.samples.front().hash);
  if (other.is_announced && sampled.is_announced && !begin_alike) return false;
  // Logs with no clock in common cannot be merged, unless neither has any.
  const std::int64_t without_a_clock = other.first || sampled.first ? -1 : 0;
  if (other.last.since(sampled.first).value_or(without_a_clock) < 0 ||
      sampled.last.since(other.first).value_or(without_a_clock) < 0)
    return false;
  return may_be_of_one_jvm(other, sampled) && samples_within(sampled, other, 0) > 0 &&
         std::min(start_difference(other.first, sampled.first), start_difference(other.last, sampled.first)) <= second;
}

/// The sampled events of all segments, for looking up the lines of another.
class Samples {
 public:
  using Found = std::map<const Segment*, std::set<const HashedEvent*>>;

  void add(const Segment& segment, const HashedEvent& event) {
    if (auto& same = by_hash_[event.hash]; same.size() < most_candidates) same.emplace_back(&segment, &event);
    for (const std::int64_t end : {event.time.uptime, event.time.epoch}) {
      if (end != none && event.kind == LineKind::pause) by_end_.emplace(end, Sample{&segment, &event});
    }
  }

  void find_same_line(const Line& line, Found& found) const {
    const auto same = by_hash_.find(line.hash());
    if (same == by_hash_.end()) return;
    for (const auto& [owner, event] : same->second) {
      if (is_same_moment(event->time, line.time)) found[owner].insert(event);
    }
  }

  void find_pauses_inside(const Line& safepoint, Found& found) const {
    for (const std::int64_t end : {safepoint.time.uptime, safepoint.time.epoch}) {
      const std::int64_t start = end - safepoint.duration - (2 * millisecond);
      for (auto each = by_end_.lower_bound(start); each != by_end_.upper_bound(end + (2 * millisecond)); ++each) {
        const auto [owner, pause] = each->second;
        const bool fits = pause->duration > 0 && pause->duration <= safepoint.duration + microsecond;
        if (fits && each->first - pause->duration >= start) found[owner].insert(pause);
      }
    }
  }

 private:
  using Sample = std::pair<const Segment*, const HashedEvent*>;

  std::map<std::size_t, std::vector<Sample>> by_hash_;
  std::multimap<std::int64_t, Sample> by_end_;  ///< On both clocks, whose values are far apart.
};

Samples::Found samples_in(LogFiles& files, const Segment& segment, const Samples& samples) {
  Samples::Found found;
  for (LogFiles::Reader reader{files, segment}; reader.next();) {
    if (reader.line.kind != LineKind::other) samples.find_same_line(reader.line, found);
    if (reader.line.kind == LineKind::safepoint && !segment.is_main()) samples.find_pauses_inside(reader.line, found);
  }
  return found;
}

/// Finds the segments that show the same events. Most of the samples of one that lie within the time of the other must
/// be there: as the very same line, or as a safepoint around the pause.
Partners find_partners(LogFiles& files) {
  Samples samples;
  for (const Segment& segment : files.segments) {
    for (const HashedEvent& event : segment.samples) samples.add(segment, event);
  }
  Partners partners;
  for (const Segment& segment : files.segments) {
    if (std::ranges::none_of(files.segments, std::bind_front(may_have_samples_of, std::cref(segment)))) continue;
    for (const auto& [owner, events] : samples_in(files, segment, samples)) {
      if (!may_have_samples_of(segment, *owner) ||
          2 * std::ssize(events) <= samples_within(*owner, segment, millisecond))
        continue;
      partners[owner].insert(&segment);
      partners[&segment].insert(owner);
    }
  }
  return partners;
}

/// The ids and then the time between two segments, if `next` can be the continuation of `end`.
std::optional<std::pair<std::int64_t, std::int64_t>> gap_between(const Segment& end, const Segment& next) {
  if (next.is_announced || end.lines == 0 || next.lines == 0 || !may_be_of_one_jvm(end, next)) return std::nullopt;
  const auto starts = start_difference(end.last, next.first);
  const bool have_ids = end.has_ids() && next.has_ids();
  const bool ids_go_back =
      (next.first_opened != none && next.first_opened <= end.last_opened) ||
      (next.first.uptime == none && next.is_main() && have_ids && next.last_id + largest_id_step < end.last_id);
  if (starts > second || ids_go_back) return std::nullopt;

  // Files may overlap by a few lines before the first collection. Where the ids meet, a date may have been set back.
  const std::int64_t skipped = have_ids ? std::abs(next.first_id - end.last_id) : 0;
  const bool has_only_dates = next.first.uptime == none;
  const auto until_an_event =
      (next.collections + next.safepoints == 0 ? next.last : next.samples.front().time).since(end.last);
  const bool date_may_be_set_back = has_only_dates && have_ids && skipped <= largest_id_step;
  if (until_an_event.value_or(0) < -lateness && !date_may_be_set_back) return std::nullopt;

  // With nothing but times, parts of one stream are joined only across a silence like their others.
  const std::int64_t time = std::abs(next.first.since(end.last).value_or(INT64_MAX));
  const std::int64_t silence = std::max(end.longest_silence, next.longest_silence);
  const bool is_unproved = !have_ids && !starts && end.stream == next.stream && !next.has_file_header && next.is_main();
  if (is_unproved && (time / 3 > silence || (!has_only_dates && next.first.uptime <= 2 * silence))) return std::nullopt;
  return std::pair{skipped > 2 && !starts ? skipped : 0, time};
}

/// A JVM's log, while segments are added to it in order of time.
struct OpenLog {
  std::vector<Stretch> stretches{};
  const Segment* main_end = nullptr;  ///< The latest segment that has pauses.
  const Segment* side_end = nullptr;  ///< The latest that has only safepoints or phases.

  /// The segment that this one would have to continue.
  const Segment& end_for(const Segment& next) const {
    if (!main_end || !side_end) return main_end ? *main_end : *side_end;
    return next.is_main() || next.first.since(main_end->last) >= 0 ? *main_end : *side_end;
  }

  /// Matches a main log and a side log by the start of their JVM, since they may have no event in common.
  bool has_the_start_of(const Segment& next) const {
    const Segment* other = next.is_main() ? side_end : main_end;
    if (!other || (next.is_main() && main_end) || !may_be_of_one_jvm(*other, next)) return false;
    const auto [main, side] = next.is_main() ? std::pair{&next, other} : std::pair{other, &next};
    const bool lacks_the_pauses = side->safepoints > 0 && samples_within(*main, *side, 0) > 2;
    return start_difference(other->first, next.first).value_or(second) <= 20 * millisecond && !lacks_the_pauses;
  }

  void add(const Segment& next, bool has_a_partner) {
    const auto begins_before = [&](const Segment* end) { return end && next.first.since(end->last).value_or(0) < 0; };
    if (!has_a_partner && !begins_before(side_end) && (next.is_main() || !begins_before(main_end)))
      stretches.emplace_back();
    stretches.back().push_back(&next);
    const Segment*& end = next.is_main() ? main_end : side_end;
    const bool has_later_ids = end != nullptr && end->has_ids() && next.last_id > end->last_id;
    if (end == nullptr || has_later_ids || next.last.since(end->last).value_or(has_a_partner ? -1 : 0) >= 0)
      end = &next;
  }
};

std::vector<const Segment*> in_order_of_start(const LogFiles& files) {
  std::vector<const Segment*> segments;
  segments.reserve(files.segments.size());
  for (const Segment& segment : files.segments) segments.push_back(&segment);
  const bool have_uptimes =
      std::ranges::all_of(segments, [](const Segment* each) { return !each->first || each->first.uptime != none; });
  std::ranges::stable_sort(segments, {}, [&](const Segment* each) {
    const auto time = [&](LineTime line) { return have_uptimes ? line.uptime : line.epoch; };
    const std::int64_t start =
        have_uptimes || !each->has_ids() ? time(each->first) : std::max(each->first_id, each->first_opened);
    // A JVM can fill several small files within a millisecond. Only their ends and names then tell their order.
    const std::string_view name = files.inputs[each->file].name;
    return std::tuple{!each->is_announced, !each->first, start, time(each->last), each->last_id, name.size(), name};
  });
  return segments;
}

void mark_repeats(std::vector<JvmLog>& logs) {
  constexpr std::int64_t too_many_for_chance = 3;
  std::set<std::tuple<std::size_t, std::int64_t, std::int64_t, std::size_t, std::string_view>> seen;
  for (JvmLog& log : logs) {
    const Segment& start = *std::ranges::max(log.stretches.front(), {}, &Segment::collections);
    if (start.collections < too_many_for_chance || start.first.epoch != none) continue;
    log.may_repeat_another =
        !seen.emplace(start.stream, start.collections, start.last.uptime, start.samples.back().hash, start.origin)
             .second;
  }
}

}  // namespace

std::vector<JvmLog> group_by_jvm(LogFiles& files) {
  Partners partners = find_partners(files);
  std::vector<OpenLog> logs;
  std::map<const Segment*, std::size_t> log_of;
  for (const Segment* next : in_order_of_start(files)) {
    const auto partner = std::ranges::find_if(partners[next], [&](auto* each) { return log_of.contains(each); });
    const bool has_a_partner = partner != partners[next].end();
    std::size_t chosen = has_a_partner ? log_of[*partner] : logs.size();
    std::optional<std::pair<std::int64_t, std::int64_t>> least_gap;
    for (std::size_t i = 0; i < logs.size() && !has_a_partner; ++i) {
      const auto gap =
          logs[i].has_the_start_of(*next) ? std::pair{none, none} : gap_between(logs[i].end_for(*next), *next);
      if (!gap || (least_gap && *least_gap <= *gap)) continue;
      least_gap = gap;
      chosen = i;
    }
    if (chosen == logs.size()) logs.emplace_back();
    logs[chosen].add(*next, has_a_partner);
    log_of[next] = chosen;
  }
  std::vector<JvmLog> all;
  all.reserve(logs.size());
  for (OpenLog& each : logs) all.push_back({std::move(each.stretches)});
  std::ranges::sort(all, {}, [](const JvmLog& log) { return log.stretches.front().front(); });
  mark_repeats(all);
  return all;
}

}  // namespace gcmeter::sources::logs
