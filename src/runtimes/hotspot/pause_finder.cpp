#include "runtimes/hotspot/pause_finder.hpp"

#include <ranges>
#include <tuple>

#include "runtimes/hotspot/triggers.hpp"

namespace gcmeter::runtimes::hotspot {
namespace {

using PolledPause = model::polled::Pause;

/// Pauses that are closer than this are in one safepoint, so that nothing was allocated between them.
constexpr std::int64_t back_to_back_ns = 1'000'000;

bool is_a_cause(std::string_view text) {
  return !text.empty() && text != "No GC" && text != "unknown GCCause";
}

std::int64_t kibibytes(std::int64_t bytes) {
  return bytes / 1024;
}

/// Only the last of several collections between two readings has sizes, and those span all of them. Ordinary young
/// ones are alike, so each gets that eden, and an equal share of what the old generation gained.
void share_sizes(std::vector<PolledPause>& found) {
  const PolledPause all = found.back();
  const auto is_ordinary = [](const PolledPause& each) {
    return each.is_collection && !each.is_full && is_for_the_heap(each.trigger);
  };
  if (!all.follows_unseen || all.old_after < all.old_before || !std::ranges::all_of(found, is_ordinary)) return;
  const auto old_after = [&all, count = std::ssize(found)](std::int64_t done) {
    return all.old_before + ((all.old_after - all.old_before) / count * done) +
           std::min(done, (all.old_after - all.old_before) % count);
  };
  std::int64_t done = 0;
  for (PolledPause& pause : found) {
    PolledPause sized = all;
    std::tie(sized.start, sized.duration, sized.is_mean) = std::tie(pause.start, pause.duration, pause.is_mean);
    sized.follows_unseen = false;
    if (done > 0) sized.survivor_before = all.survivor_after;
    sized.old_before = old_after(done);
    sized.old_after = old_after(++done);
    pause = std::move(sized);
  }
}

}  // namespace

PolledPause PauseFinder::kind_of(std::size_t slot, const CounterReading& now) const {
  if (model::traits_of(collector_).is_concurrent) return {.name = "Pause"};
  if (slot == 2 && collector_ == model::Collector::g1) return {.name = "Pause Remark or Cleanup", .ends_marking = true};
  // While a pause is under way, `cause` is its own.
  std::string cause = causes_seen_.at(slot);
  if (!is_a_cause(cause)) cause = now.has_pause_under_way() || !is_a_cause(now.cause) ? now.last_cause : now.cause;
  if (!is_a_cause(cause)) cause = now.cause;
  if (!is_a_cause(cause)) cause.clear();
  // JDK 8 counts the pauses of a concurrent cycle with the full collections.
  const bool is_of_a_cycle = cause.starts_with("CMS ");
  if (slot == 2 || (slot == 1 && is_of_a_cycle)) return {.name = "Pause Initial Mark or Remark"};
  return {.name = slot == 0 ? "Pause Young" : "Pause Full",
          .trigger = is_of_a_cycle ? "" : cause,
          .is_collection = true,
          .is_full = slot == 1};
}

void PauseFinder::find_in_slot(std::size_t slot, const CounterReading& now, Gap gap, std::vector<PolledPause>& found) {
  const CounterReading::Slot& is = now.slots.at(slot);
  CounterReading::Slot& was = last_.slots.at(slot);
  std::int64_t count = std::min(is.completed() - was.completed(), most_between_readings);
  std::int64_t time = is.time - was.time;
  // The JVM writes the four numbers one after another.
  if (count >= 0 && time >= 0 && (count == 0 || time == 0 || is.exit == was.exit)) return;
  was = is;
  if (count < 0 || time < 0) return;

  lag_ = std::clamp(lag_, gap.from - is.exit - back_to_back_ns, gap.to - is.exit);
  PolledPause pause = kind_of(slot, now);
  causes_seen_.at(slot).clear();
  std::int64_t until = is.exit + lag_;
  if (count == 1 || !is.is_under_way()) {
    pause.duration = count == 1 ? time : std::clamp<std::int64_t>(is.exit - is.entry, 0, time);
    // A young pause may hold a full one, and has only its own part of the time.
    until = pause.start = (is.is_under_way() ? is.exit - pause.duration : is.entry) + lag_;
    found.push_back(pause);
    time -= pause.duration;
    --count;
  }
  pause.is_mean = count > 1;
  for (; count > 0; --count) {
    pause.duration = time / count;
    until = pause.start = until - std::max(pause.duration, (until - gap.from) / count);
    found.push_back(pause);
    time -= pause.duration;
  }
}

void PauseFinder::add_sizes(std::vector<PolledPause>& found, const CounterReading& now) {
  auto collections = found | std::views::reverse | std::views::filter(&PolledPause::is_collection);
  if (collections.empty()) return;
  PolledPause& last = collections.front();
  // A young collection that failed leaves the counters to the full one.
  const CounterReading::Slot& full = now.slots[1];
  if (!last.is_full && full.is_under_way() && full.entry + lag_ < last.start + last.duration + back_to_back_ns) return;
  std::int64_t next_start = last.start;
  for (const PolledPause& earlier : collections | std::views::drop(1)) {
    last.follows_unseen |=
        earlier.is_full == last.is_full || next_start - earlier.start - earlier.duration > back_to_back_ns;
    next_start = earlier.start;
  }

  const CounterReading before = std::exchange(before_, now);
  // Before its first reading, the JVM's spaces are taken to have had their present sizes.
  const std::int64_t eden = before.eden.capacity > 0 ? before.eden.capacity : now.eden.capacity;
  const bool was_full = model::traits_of(collector_).has_fixed_generations && is_for_the_heap(last.trigger);
  const std::int64_t in_buffers = 8 * std::min(now.words_in_buffers, std::int64_t{1} << 50);
  last.eden_before = kibibytes(was_full ? eden : std::max(std::min(in_buffers, eden), before.eden.used));
  last.survivor_before = kibibytes(before.survivors[0].used + before.survivors[1].used);
  last.old_before = kibibytes(before.old.used);
  // The application has refilled eden since, unless a full collection found no room to empty it.
  const bool has_overflowed = last.is_full && now.old.used > now.old.capacity - (now.old.capacity / 20) &&
                              model::traits_of(collector_).has_fixed_generations;
  last.eden_after = has_overflowed ? kibibytes(now.eden.used) : 0;
  last.survivor_after = kibibytes(now.survivors[0].used + now.survivors[1].used);
  last.old_after = kibibytes(now.old.used);
  last.eden_capacity = kibibytes(now.eden.capacity);
  last.survivor_capacity = kibibytes(std::max(now.survivors[0].capacity, now.survivors[1].capacity));
  last.old_capacity = kibibytes(now.old.capacity);
  last.capacity = last.eden_capacity + last.survivor_capacity + last.old_capacity;
  last.metaspace = kibibytes(now.metaspace.used);
  last.metaspace_capacity = kibibytes(now.metaspace.capacity);
  last.tenuring_threshold = now.tenuring_threshold;
  last.is_mixed = is_marked_ && !last.is_full && last.old_after < last.old_before;
  share_sizes(found);
}

std::optional<PolledPause> PauseFinder::under_way(const CounterReading& now) const {
  // A young pause may hold a full one.
  for (const std::size_t slot : {1U, 0U, 2U}) {
    if (now.slots.at(slot).is_under_way()) return kind_of(slot, now);
  }
  return std::nullopt;
}

std::vector<PolledPause> PauseFinder::add(const CounterReading& now, Gap gap) {
  std::vector<PolledPause> found;
  for (std::size_t slot = 0; slot < now.slots.size(); ++slot) {
    find_in_slot(slot, now, gap, found);
    if (now.slots.at(slot).is_under_way() && is_a_cause(now.cause)) causes_seen_.at(slot) = now.cause;
  }
  std::ranges::stable_sort(found, {}, &PolledPause::start);
  for (std::size_t i = found.size(); i-- > 1;) {
    PolledPause& earlier = found[i - 1];
    earlier.start = std::min(earlier.start, found[i].start - earlier.duration);
    // A young collection follows no full one. That was a remark, whose cause was overwritten.
    if (collector_ == model::Collector::cms && earlier.is_full && !found[i].is_full && now.slots[2].begun == 0)
      earlier = {earlier.start, earlier.duration, "Pause Initial Mark or Remark"};
  }
  for (PolledPause& pause : found) pause.start = std::max<std::int64_t>(pause.start, 0);
  // G1 on JDK 8 does not count the pauses of marking.
  is_marked_ |= collector_ == model::Collector::g1 && (now.slots[2].begun > 0 || now.old.used < before_.old.used);
  add_sizes(found, now);
  if (found.empty() && !now.has_pause_under_way()) before_ = now;
  return found;
}

}  // namespace gcmeter::runtimes::hotspot
