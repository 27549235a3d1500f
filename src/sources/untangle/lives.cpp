#include "sources/untangle/lives.hpp"

#include <algorithm>
#include <tuple>

#include "sources/text/scan.hpp"
#include "sources/untangle/agreement.hpp"

namespace gcmeter::sources::untangle {
namespace {

/// A line may be written this long after a later one.
constexpr std::int64_t lateness = 50 * millisecond;
constexpr std::int64_t same_start_error = 20 * millisecond;
constexpr std::int64_t ids_behind = 8;
/// With neither ids nor dates, one file is joined only across a gap of at most this many times its longest silence.
constexpr std::int64_t widest_gap = 3;

bool is_main(const Piece& piece) {
  return piece.collections > 0 || piece.is_announced;
}

bool may_share_a_jvm(const Piece& a, const Piece& b) {
  return !a.has_several_writers && !b.has_several_writers &&
         (a.origin == b.origin || a.origin.empty() || b.origin.empty());
}

/// How far apart the starts of their JVMs are, less what clocks drift in between.
std::optional<std::int64_t> start_difference(const LineFacts& a, const LineFacts& b) {
  const auto one = a.jvm_start();
  const auto other = b.jvm_start();
  if (!one || !other) return std::nullopt;
  return std::abs(*one - *other) - (std::abs(a.uptime - b.uptime) / 10'000);
}

/// The ids and then the time between the two, if `next` can go on from `end`.
std::optional<std::pair<std::int64_t, std::int64_t>> gap_between(const Piece& end, std::int64_t last_id,
                                                                 const Piece& next) {
  if (next.is_announced || !may_share_a_jvm(end, next)) return std::nullopt;
  const auto time = next.first.since(end.last);
  const bool have_ids = next.has_ids() && last_id != LineFacts::none;
  const std::int64_t skipped = have_ids ? next.first_id - last_id : 0;
  const bool ids_meet = have_ids && skipped >= 0 && skipped <= 2;
  const bool is_dated_alone = next.first.uptime == LineFacts::none;
  if (have_ids && (skipped < -ids_behind || (next.first_id == 0 && last_id > 0))) return std::nullopt;
  if (time.value_or(0) < -lateness && !(ids_meet && is_dated_alone)) return std::nullopt;
  const auto starts = start_difference(end.last, next.first);
  if (!ids_meet && (starts > second || (end.origin != next.origin && !starts))) return std::nullopt;
  const bool is_unproved = !have_ids && !starts && end.stream == next.stream && !next.is_rotated && is_main(next);
  const std::int64_t silence = std::max(end.longest_silence, next.longest_silence);
  if (is_unproved && (!time || *time > widest_gap * silence || (!is_dated_alone && next.first.uptime <= 2 * silence)))
    return std::nullopt;
  return std::pair{ids_meet ? 0 : std::abs(skipped), std::abs(time.value_or(0))};
}

class Joiner {
 public:
  explicit Joiner(const std::vector<Piece>& pieces) : agreement_{pieces} {}

  void add(const Piece& piece) {
    std::optional<std::size_t> found = life_of_a_partner(piece);
    if (!found) found = life_with_the_same_start(piece);
    if (found) lives_[*found].life.is_woven = true;
    if (!found) found = life_that_leads_to(piece);
    if (!found) found = lives_.size();
    if (found == lives_.size()) lives_.emplace_back();
    Growing& chosen = lives_[*found];
    chosen.life.pieces.push_back(&piece);
    chosen.last_id = std::max(chosen.last_id, is_main(piece) ? piece.last_id : LineFacts::none);
    const Piece*& end = is_main(piece) ? chosen.main_end : chosen.side_end;
    if (end == nullptr || piece.last.since(end->last).value_or(0) >= 0) end = &piece;
    life_of_[&piece] = *found;
  }

  std::vector<Life> take() {
    std::vector<Life> all;
    all.reserve(lives_.size());
    for (Growing& each : lives_) all.push_back(std::move(each.life));
    return all;
  }

 private:
  struct Growing {
    Life life;
    const Piece* main_end = nullptr;
    const Piece* side_end = nullptr;  ///< Of the pieces that have no collections.
    std::int64_t last_id = LineFacts::none;
  };

  std::optional<std::size_t> life_of_a_partner(const Piece& piece) {
    for (const Piece* partner : agreement_.partners_of(piece)) {
      // A whole log that is repeated in its file counts as another run.
      const bool is_repeated = partner->stream == piece.stream && partner->first.since(piece.first).value_or(0) == 0 &&
                               partner->first.uptime < second && partner->collections == piece.collections;
      const auto life = life_of_.find(partner);
      if (life != life_of_.end() && !is_repeated && may_share_a_jvm(*partner, piece) &&
          start_difference(partner->first, piece.first) <= second)
        return life->second;
    }
    return std::nullopt;
  }

  /// Where one of the two has no pauses to compare.
  std::optional<std::size_t> life_with_the_same_start(const Piece& piece) const {
    for (std::size_t i = 0; i < lives_.size() && piece.first.jvm_start(); ++i) {
      const Piece* other = is_main(piece) ? lives_[i].side_end : lives_[i].main_end;
      if (!other || (is_main(piece) && lives_[i].main_end) || !may_share_a_jvm(*other, piece)) continue;
      const Piece& side = is_main(piece) ? *other : piece;
      const bool lacks_the_pauses = side.has_safepoints && marks_within(is_main(piece) ? piece : *other, side) > 2;
      if (start_difference(other->first, piece.first).value_or(second) <= same_start_error && !lacks_the_pauses)
        return i;
    }
    return std::nullopt;
  }

  std::optional<std::size_t> life_that_leads_to(const Piece& piece) const {
    std::optional<std::size_t> best;
    std::optional<std::pair<std::int64_t, std::int64_t>> least;
    for (std::size_t i = 0; i < lives_.size() && !piece.is_announced; ++i) {
      const Growing& each = lives_[i];
      const Piece* end = (is_main(piece) && each.main_end) || !each.side_end ? each.main_end : each.side_end;
      const auto gap = gap_between(*end, each.last_id, piece);
      if (!gap || (least && *least <= *gap)) continue;
      least = gap;
      best = i;
    }
    return best;
  }

  Agreement agreement_;
  std::vector<Growing> lives_;
  std::map<const Piece*, std::size_t> life_of_;
};

}  // namespace

std::vector<Life> lives_in(const std::vector<Piece>& pieces) {
  const auto all_have = [&](std::int64_t LineFacts::* clock) {
    return std::ranges::all_of(pieces, [clock](const Piece& piece) { return piece.first.*clock != LineFacts::none; });
  };
  const bool by_uptime = all_have(&LineFacts::uptime);
  const bool by_date = !by_uptime && all_have(&LineFacts::epoch);
  std::vector<const Piece*> in_order;
  in_order.reserve(pieces.size());
  for (const Piece& piece : pieces) in_order.push_back(&piece);
  std::ranges::stable_sort(in_order, {}, [&](const Piece* piece) {
    const auto time = [&](const LineFacts& line) { return by_date ? line.epoch : line.uptime; };
    const std::int64_t start = by_uptime || by_date ? time(piece->first) : piece->first_id;
    return std::tuple{start, !piece->is_announced, piece->first_id, time(piece->first), time(piece->last)};
  });
  Joiner joiner{pieces};
  for (const Piece* piece : in_order) joiner.add(*piece);
  std::vector<Life> lives = joiner.take();
  std::ranges::stable_sort(lives, {}, [](const Life& life) { return life.pieces.front(); });
  return lives;
}

}  // namespace gcmeter::sources::untangle
