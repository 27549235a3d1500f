#include "sources/untangle/pieces.hpp"

#include <algorithm>

#include "sources/hotspot_log/log_clock.hpp"

namespace gcmeter::sources::untangle {
namespace {

constexpr std::size_t most_marks = 32;
constexpr std::int64_t rounding = 2 * millisecond;
/// A concurrent cycle's lines may have an id this far below the highest and be ordinary.
constexpr std::int64_t ids_open_at_once = 8;
/// JVMs that take turns in a stream write no more collections at a time.
constexpr std::int64_t longest_turn = 20;
/// Where no id can tell, a new date after a longer silence than both of these is another JVM's.
constexpr std::int64_t usual_silence = 60 * second;
constexpr std::int64_t times_the_longest_silence = 10;

class Cutter {
 public:
  explicit Cutter(TapePtr tape) : tape_{std::move(tape)} {}

  Cutting cut() && {
    for (Tape::Reader reader{*tape_, 0, tape_->end()}; reader.next() && cutting_.is_whole;) {
      if (reader.entry.kind != LineKind::other) add(reader.entry, reader.position);
    }
    end_piece(tape_->end());
    return std::move(cutting_);
  }

 private:
  static bool is_header(const Entry& entry) { return entry.kind <= LineKind::announcement; }

  bool ids_go_on(const Entry& entry) const {
    return entry.gc_id <= piece_.last_id + 2 && entry.gc_id + ids_open_at_once >= piece_.last_id &&
           entry.gc_id != LineFacts::none && (!entry.opens_a_collection || entry.gc_id > last_opened_);
  }

  bool has_another_start(const Entry& entry) const {
    const auto start = entry.jvm_start();
    const auto own = piece_.last.jvm_start();
    return start && own && std::abs(*start - *own) > second;
  }

  bool is_of_another_jvm(const Entry& entry) const {
    if (!has_another_start(entry)) return false;
    if (piece_.has_ids()) return entry.kind == LineKind::collection && !ids_go_on(entry);
    return entry.since(piece_.last) > std::max(usual_silence, times_the_longest_silence * piece_.longest_silence);
  }

  bool goes_back(const Entry& entry) const {
    if (entry.opens_a_collection && entry.gc_id <= last_opened_) return true;
    // Without uptimes, it may be the date that was set back.
    if (entry.uptime == LineFacts::none && piece_.has_ids() && (entry.kind != LineKind::collection || ids_go_on(entry)))
      return false;
    if (entry.since(piece_.last).value_or(0) < -hotspot_log::LogClock::longest_delay) return true;
    const bool is_event = entry.kind == LineKind::collection || entry.kind == LineKind::safepoint;
    return is_event &&
           entry.since(last_event_).value_or(0) < -(entry.kind == last_event_.kind ? rounding : 50 * rounding);
  }

  /// A thread was slow to write it, or else it is the beginning of the next piece.
  bool may_be_astray(const Entry& entry) const {
    if (entry.kind == LineKind::collection) return false;
    if (!entry.has_time()) return entry.gc_id != LineFacts::none && entry.gc_id < last_opened_;
    return entry.since(piece_.last).value_or(0) < 0 || (piece_.has_ids() && has_another_start(entry));
  }

  void count_overlap(const Entry& entry) {
    const LineFacts& start = astray_ && astray_->first.has_time() ? astray_->first : LineFacts{entry};
    const bool is_timed = start.since(piece_.first).has_value();
    if (is_timed ? start.since(piece_.first) < 0 : entry.gc_id < piece_.first_id) return;
    if (entry.gc_id == 0 && piece_.last_id > 1) return;
    ++cutting_.overlaps;
    const bool is_in_the_hole = is_timed && start.since(hole_.first) >= 0 && start.since(hole_.second) < 0 &&
                                2 * piece_.longest_silence > piece_.last.since(piece_.first);
    const bool is_near = start.uptime == LineFacts::none || start.uptime >= piece_.last.uptime / 4;
    if ((is_in_the_hole && (gaps_in_piece_ > 0 || !piece_.has_ids())) ||
        (is_near && piece_.collections <= longest_turn) || (gaps_in_piece_ > 0 && piece_.collections <= longest_turn))
      ++cutting_.turns;
  }

  void end_piece(Tape::Position at) {
    piece_.span = {tape_, piece_.span.from, at};
    if (piece_.has_events() || piece_.is_announced || piece_.first.has_time())
      cutting_.pieces.push_back(std::move(piece_));
    cutting_.is_whole &= cutting_.pieces.size() <= most_pieces;
  }

  void begin_piece(Tape::Position at) {
    if (astray_) at = astray_->span.from;
    end_piece(at);
    piece_ = std::exchange(astray_, std::nullopt).value_or(Piece{.span = {.from = at}});
    last_event_ = {};
    last_opened_ = LineFacts::none;
    gaps_in_piece_ = 0;
  }

  void add(const Entry& entry, Tape::Position at) {
    if (is_header(entry)) {
      if (piece_.has_events() || piece_.is_announced) begin_piece(at);
    } else if (const bool is_another = is_of_another_jvm(entry); is_another || goes_back(entry)) {
      is_another ? void(++cutting_.overlaps) : count_overlap(entry);
      begin_piece(at);
    } else if (may_be_astray(entry)) {
      if (!astray_) astray_ = Piece{.span = {.from = at}};
      return astray_->add(entry);
    }
    if (entry.has_time() || entry.gc_id != LineFacts::none) astray_.reset();
    if (piece_.has_ids() && entry.gc_id > piece_.last_id + 2) {
      ++cutting_.gaps;
      ++gaps_in_piece_;
    }
    if (entry.since(piece_.last) > piece_.longest_silence) hole_ = {piece_.last, entry};
    piece_.add(entry);
    if (entry.kind == LineKind::collection || entry.kind == LineKind::safepoint) last_event_ = entry;
    if (entry.opens_a_collection) last_opened_ = entry.gc_id;
  }

  TapePtr tape_;
  Cutting cutting_;
  Piece piece_;
  std::optional<Piece> astray_;
  LineFacts last_event_;
  std::pair<LineFacts, LineFacts> hole_;  ///< The ends of the piece's longest silence.
  std::int64_t last_opened_ = LineFacts::none;
  std::size_t gaps_in_piece_ = 0;
};

}  // namespace

void Piece::add(const Entry& entry) {
  file = entry.file;
  is_rotated |= entry.kind == LineKind::rotation;
  is_announced |= entry.kind == LineKind::announcement || (entry.kind == LineKind::banner && !is_rotated);
  has_safepoints |= entry.kind == LineKind::safepoint;
  if (entry.has_time()) {
    if (!first.has_time()) first = entry;
    longest_silence = std::max(longest_silence, entry.since(last).value_or(0));
    last = entry;
  }
  // The first line may be of a concurrent cycle that began long before.
  if (entry.gc_id != LineFacts::none && (!has_ids() || (collections == 0 && entry.opens_a_collection)))
    first_id = entry.gc_id;
  last_id = std::max(last_id, entry.gc_id);
  if (entry.kind != LineKind::collection || collections++ % mark_step != 0) return;
  marks.push_back(entry);
  if (marks.size() < most_marks) return;
  for (std::size_t i = 0; i < most_marks / 2; ++i) marks[i] = marks[2 * i];
  marks.resize(most_marks / 2);
  mark_step *= 2;
}

Cutting cut(const TapePtr& tape) {
  return Cutter{tape}.cut();
}

}  // namespace gcmeter::sources::untangle
