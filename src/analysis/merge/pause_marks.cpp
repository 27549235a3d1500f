#include "analysis/merge/pause_marks.hpp"

#include <algorithm>

#include "analysis/compare/statistics.hpp"
#include "model/tick_clock.hpp"

namespace gcmeter::analysis {
namespace {

namespace tick_clock = model::tick_clock;
using Mark = PauseMarks::Mark;

constexpr std::int64_t millisecond = 1'000'000;
constexpr std::int64_t largest_clock_offset = 100 * millisecond;
constexpr std::size_t most_marks = 512;

/// How far one clock is ahead of another at a time, in nanoseconds since the first pause that they share.
struct Offset {
  double at;
  double ahead;
};

/// How fast the clocks drift apart. It is the median of many slopes, so that a few late stamps do not move it.
double drift_rate_of(const std::vector<Offset>& offsets) {
  const std::size_t half = (offsets.size() + 1) / 2;
  std::vector<double> slopes;
  for (std::size_t i = half; i < offsets.size(); ++i) {
    const Offset& earlier = offsets[i - half];
    if (offsets[i].at > earlier.at) slopes.push_back((offsets[i].ahead - earlier.ahead) / (offsets[i].at - earlier.at));
  }
  return std::clamp(statistics::median(std::move(slopes)).value_or(0), -tick_clock::largest_rate_error,
                    tick_clock::largest_rate_error);
}

/// How many offsets fit a steady drift, as those of one JVM do, except where a stamp was late for want of a CPU.
std::size_t count_on_steady_drift(const std::vector<Offset>& offsets) {
  if (offsets.empty()) return 0;
  const double rate = drift_rate_of(offsets);
  std::vector<double> residuals;
  residuals.reserve(offsets.size());
  for (const Offset& offset : offsets) residuals.push_back(offset.ahead - (rate * offset.at));
  const double usual = statistics::median(residuals).value_or(0);
  constexpr double time_service_slew = 50e-6;
  const double tolerance = (3 * millisecond) + (time_service_slew * std::abs(offsets.back().at));
  return static_cast<std::size_t>(
      std::ranges::count_if(residuals, [&](double each) { return std::abs(each - usual) < tolerance; }));
}

/// Takes, in order of time, the pairs of pauses that would be one pause if their files were of one run.
class Agreement {
 public:
  explicit Agreement(bool same_timer) : same_timer_{same_timer} {}

  void add(const Mark& a, const Mark& b) {
    ++pairs_;
    const std::int64_t gap = std::abs((a.duration - b.duration).ns());
    if (same_timer_ ? gap != 0 : gap >= (millisecond / 2) + (a.duration.ns() / 20)) return;
    if (offsets_.empty()) {
      if (!are_near(a.end, b.end)) return;
      first_a_ = a.end;
      first_b_ = b.end;
    }
    const auto at = since(first_a_, a.end);
    const auto theirs = since(first_b_, b.end);
    offsets_.push_back(at && theirs ? Offset{*at, *at - *theirs} : Offset{});
  }

  bool is_hopeless() const { return pairs_ > 32 && 3 * offsets_.size() < pairs_; }

  std::optional<bool> verdict() const {
    if (pairs_ == 0) return std::nullopt;
    if (3 * count_on_steady_drift(offsets_) > 2 * pairs_) return true;
    // A recording that begins inside a cycle starts it with another pause than the log does.
    constexpr std::size_t fewest_to_part_runs = 4;
    return same_timer_ || pairs_ >= fewest_to_part_runs ? std::optional{false} : std::nullopt;
  }

 private:
  /// Uptimes come first, as the dates of a recording are set anew in each chunk.
  static std::optional<double> since(model::Stamp first, model::Stamp now) {
    if (first.uptime && now.uptime) return static_cast<double>(*now.uptime - *first.uptime);
    if (first.epoch && now.epoch) return static_cast<double>(*now.epoch - *first.epoch);
    return std::nullopt;
  }

  bool are_near(model::Stamp a, model::Stamp b) const {
    const std::int64_t drift = same_timer_ ? 0 : tick_clock::largest_drift_ns(std::max(a.uptime, b.uptime).value_or(0));
    if (a.epoch && b.epoch) return std::abs(*a.epoch - *b.epoch) < largest_clock_offset + drift;
    if (!a.uptime || !b.uptime) return true;
    return std::abs(*a.uptime - *b.uptime) < (same_timer_ ? largest_clock_offset : tick_clock::largest_lag_ns + drift);
  }

  bool same_timer_;
  std::size_t pairs_ = 0;
  model::Stamp first_a_;
  model::Stamp first_b_;
  std::vector<Offset> offsets_;
};

std::int64_t date_of(const Mark& mark) {
  return mark.end.epoch.value_or(0);
}

}  // namespace

void PauseMarks::add(const model::PauseEvent& pause) {
  const std::int64_t id = pause.gc_id.value_or(-1);
  const Mark mark{id, pause.end, pause.duration};
  if (id < 0) {
    if (unnumbered_.size() < most_marks && date_of(mark) > (unnumbered_.empty() ? 0 : date_of(unnumbered_.back())))
      unnumbered_.push_back(mark);
    return;
  }
  if (id % step_ != 0 || (!marks_.empty() && id <= marks_.back().gc_id)) return;
  marks_.push_back(mark);
  while (marks_.size() > most_marks) {
    step_ *= 2;
    std::erase_if(marks_, [&](const Mark& each) { return each.gc_id % step_ != 0; });
  }
}

bool PauseMarks::are_among(const std::vector<Mark>& unnumbered) const {
  if (unnumbered.empty()) return false;
  Agreement agreement{false};
  for (const Mark& mine : marks_) {
    const std::int64_t date = date_of(mine);
    if (date < date_of(unnumbered.front()) - largest_clock_offset) continue;
    if (date > date_of(unnumbered.back()) + largest_clock_offset || agreement.is_hopeless()) break;
    agreement.add(mine,
                  std::ranges::min(unnumbered, {}, [&](const Mark& each) { return std::abs(date_of(each) - date); }));
  }
  return agreement.verdict() == true;
}

std::optional<bool> PauseMarks::agree_with(const PauseMarks& other, bool same_timer) const {
  Agreement agreement{same_timer};
  for (const Mark& mine : marks_) {
    const auto theirs = std::ranges::lower_bound(other.marks_, mine.gc_id, {}, &Mark::gc_id);
    if (theirs != other.marks_.end() && theirs->gc_id == mine.gc_id) agreement.add(mine, *theirs);
    if (agreement.is_hopeless()) return false;
  }
  if (const auto verdict = agreement.verdict()) return verdict;
  // The pause nearest in time may be the wrong one, so only a match counts.
  if (!same_timer && (are_among(other.unnumbered_) || other.are_among(unnumbered_))) return true;
  return std::nullopt;
}

}  // namespace gcmeter::analysis
