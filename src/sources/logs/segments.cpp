#include "sources/logs/segments.hpp"

#include <algorithm>

#include "sources/logs/seen_lines.hpp"

namespace gcmeter::sources::logs {
namespace {

constexpr std::size_t most_samples = 32;
/// The lines of a concurrent cycle may have an id this far below the highest.
constexpr std::int64_t ids_open_at_once = 8;
/// JVMs that take turns in a stream write at most this many collections in one turn.
constexpr std::int64_t longest_turn = 20;

bool looks_like_a_restart(const Segment& before, const Segment& next) {
  if (next.has_ids()) return next.first_id == 0 && before.last_id > 1;
  // Where two JVMs of very different ages take turns, most of a segment's time is the leap from one to the other.
  const bool has_a_leap = 2 * before.longest_silence > before.last.since(before.first);
  return next.first.uptime != none && next.first.uptime < before.last.uptime / 4 && !has_a_leap;
}

}  // namespace

void Segment::add(const Line& line) {
  ++lines;
  if (line.names_the_build) build = line.hash();
  has_file_header |= line.kind == LineKind::file_header;
  is_announced |= line.kind == LineKind::announcement || (line.kind == LineKind::banner && !has_file_header);
  if (line.time) {
    if (!first) first = line.time;
    longest_silence = std::max(longest_silence, line.time.since(last).value_or(0));
    last = line.time;
  }
  skips_ids |= has_ids() && line.id > last_id + 2;
  if (!has_ids()) first_id = line.id;
  last_id = std::max(last_id, line.id);
  if (line.opens_a_collection && first_opened == none) first_opened = line.id;
  if (line.opens_a_collection) last_opened = line.id;
  if (!line.is_event()) {
    if (samples.empty() && line.id != none) samples.push_back({line, line.hash()});
    return;
  }
  const std::int64_t index = line.is_collection() ? collections++ : safepoints++;
  if (index == 0 && (line.is_collection() || collections == 0)) {
    samples.clear();
    sample_step = 1;
  }
  if (index % sample_step != 0 || (collections > 0 && !line.is_collection())) return;
  samples.push_back({line, line.hash()});
  if (samples.size() < most_samples) return;
  for (std::size_t i = 0; i < most_samples / 2; ++i) samples[i] = samples[2 * i];
  samples.resize(most_samples / 2);
  sample_step *= 2;
}

std::int64_t Segment::copies() const {
  // Brief events are sometimes alike by chance, but not most of them.
  const std::int64_t events = std::max<std::int64_t>(collections + safepoints, 1);
  return std::max<std::int64_t>(1 + (((2 * repeats) + events - 1) / (2 * events)), repeats_a_unique_event ? 2 : 1);
}

bool Cutter::note_repeat(const Line& line) {
  if (!line.is_event() || (!line.time && !line.is_unique)) return false;
  const HashedEvent event{line, line.hash()};
  if (!is_same_moment(recent_events_.front().time, event.time)) recent_events_ = {};
  const bool repeats = std::ranges::count(recent_events_, event.hash, &HashedEvent::hash) > 0;
  std::ranges::rotate(recent_events_, recent_events_.end() - 1);
  recent_events_.front() = event;
  current_.repeats += repeats ? 1 : 0;
  current_.repeats_a_unique_event |= repeats && line.is_unique;
  return repeats;
}

bool Cutter::starts_a_jvm(const Line& line) const {
  const bool follows_a_header = doubtful_ && doubtful_->has_file_header;
  if (line.kind != LineKind::announcement && (line.kind != LineKind::banner || follows_a_header)) return false;
  return current_.has_events() || (current_.is_announced && !is_same_moment(line.time, current_.last));
}

bool Cutter::has_another_start(const Line& line) const {
  const auto start = line.time.jvm_start();
  const auto own = current_.last.jvm_start();
  return start && own && std::abs(*start - *own) > second;
}

/// A start that changes may also mean that the date was set. The ids tell, or failing those a long silence.
bool Cutter::is_of_another_jvm(const Line& line) const {
  if (!has_another_start(line)) return false;
  if (!current_.has_ids()) return line.time.since(current_.last) > std::max(60 * second, 10 * current_.longest_silence);
  return line.is_collection() && (line.id > current_.last_id + 2 || line.id + ids_open_at_once < current_.last_id);
}

bool Cutter::goes_back(const Line& line) const {
  if (line.opens_a_collection && line.id <= current_.last_opened) return true;
  // While the ids rise, it is the date that was set back.
  if (line.time.uptime == none && current_.has_ids() && (line.kind != LineKind::pause || line.id >= last_pause_.id))
    return false;
  if (line.time.since(current_.last).value_or(0) < -longest_delay) return true;
  if (line.kind != LineKind::pause && line.kind != LineKind::safepoint) return false;
  const LineFacts& before = line.kind == LineKind::pause ? last_pause_ : last_safepoint_;
  const auto since_same_kind = line.time.since(before.time);
  // An event with the very stamp of the last of its kind was sent again, if other lines have moved the time on since.
  return (since_same_kind == 0 ? line.time.since(current_.last) : since_same_kind).value_or(0) < -2 * millisecond;
}

/// Whether a line is a file's header, or is a little out of order, as when its thread was slow to write it.
bool Cutter::is_doubtful(const Line& line) const {
  if (line.kind == LineKind::file_header || line.kind == LineKind::banner) return current_.has_events();
  if (line.is_collection() || line.kind == LineKind::announcement) return false;
  if (!line.time) return line.id != none && line.id < current_.last_opened;
  return line.time.since(current_.last).value_or(0) < 0 || (current_.has_ids() && has_another_start(line));
}

void Cutter::cut_before(const Line& line, std::uint64_t position) {
  const bool takes_the_doubtful = doubtful_ && line.time.since(doubtful_->first).value_or(0) >= 0;
  current_.to = takes_the_doubtful ? doubtful_->from : position;
  Segment next = takes_the_doubtful ? std::move(*doubtful_) : Segment{.from = position};
  if (!has_too_many()) segments_.push_back(std::move(current_));
  current_ = std::move(next);
  doubtful_.reset();
  last_pause_ = last_safepoint_ = {};
  std::fill(recent_events_.begin() + (line.is_event() ? 1 : 0), recent_events_.end(), HashedEvent{});
}

bool Cutter::add(const Line& line, std::uint64_t position) {
  if (line.kind == LineKind::other || note_repeat(line)) return false;
  const bool is_cut = starts_a_jvm(line) || is_of_another_jvm(line) || goes_back(line);
  if (is_cut) cut_before(line, position);
  if (!is_cut && is_doubtful(line)) {
    if (!doubtful_) doubtful_ = Segment{.from = position};
    doubtful_->add(line);
    return false;
  }
  if (line.is_placed()) doubtful_.reset();
  current_.add(line);
  if (line.kind == LineKind::pause) last_pause_ = line;
  if (line.kind == LineKind::safepoint) last_safepoint_ = line;
  return is_cut;
}

std::vector<Segment> Cutter::finish(std::uint64_t end) {
  current_.to = end;
  segments_.push_back(std::move(current_));
  return std::move(segments_);
}

Disorder disorder_of(const std::vector<Segment>& segments) {
  Disorder disorder;
  std::size_t turns = 0;
  std::size_t unannounced = 0;
  for (std::size_t i = 1; i < segments.size(); ++i) {
    const Segment& before = segments[i - 1];
    const Segment& next = segments[i];
    if (next.is_announced) continue;
    ++unannounced;
    if (next.first.since(before.first).value_or(next.first_id - before.first_id) < 0) continue;
    if (looks_like_a_restart(before, next)) continue;
    ++disorder.overlaps;
    if (before.collections <= longest_turn || before.skips_ids) ++turns;
  }
  disorder.is_mixed = turns >= 2 && 4 * turns >= unannounced;
  return disorder;
}

}  // namespace gcmeter::sources::logs
