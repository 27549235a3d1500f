#include "sources/hotspot_log/shenandoah.hpp"

#include <algorithm>

#include "core/parse.hpp"

namespace gcmeter::sources::hotspot_log {
namespace {

std::string with_single_spaces(std::string_view text) {
  std::string result;
  for (auto word = core::take_word(text, " "); !word.empty(); word = core::take_word(text, " ")) {
    result.append(result.empty() ? "" : " ").append(word);
  }
  return result;
}

/// 49,   0, ---, ---,
void add_workers(std::string_view list, std::int64_t sum_ns, model::PhaseRow& row) {
  core::WorkerRound& round = row.workers.emplace();
  std::int64_t worker = 0;
  for (auto word = core::take_word(list, ", "); !word.empty(); word = core::take_word(list, ", "), ++worker) {
    const auto time = as_time(take_number(word, microsecond));
    if (!time) continue;
    round.add({*time});
    row.each.push_back({worker, *time});
  }
  if (round.workers == 0) round.add({WallTime::from_ns(sum_ns)});
  // The JVM added before it rounded.
  round.sum_ns = sum_ns;
}

}  // namespace

// Trigger (Young): Free (14592K) is below minimum threshold (26214K)
bool ShenandoahLines::add_trigger(std::string_view text) {
  const std::size_t colon = text.find(": ");
  if (colon == nowhere || (colon != 7 && text[colon - 1] != ')') || contains(text, "already pending")) return false;
  std::string words;
  int brackets = 0;
  for (const char c : text.substr(colon + 2)) {
    if (c == '(') ++brackets;
    if (brackets == 0 && (is_digit(c) || c == ',' || c == '.')) break;
    if (brackets == 0) words += c;
    if (c == ')' && brackets > 0) --brackets;
  }
  if (run_.collector.get() != model::Collector::shenandoah || words.empty()) return false;
  // GC request (System.gc())
  if (const std::size_t at = text.find("equest ("); at != nowhere && text.ends_with(')')) words += text.substr(at + 6);
  run_.last_trigger = run_.names.intern(with_single_spaces(words));
  run_.sink.on_collection(run_.now, run_.last_trigger);
  return true;
}

void ShenandoahLines::find_parent_of(model::Name total, std::size_t indent) {
  if (last_row_has_workers_) {
    Rows& path = parents_[total] = {};
    for (const model::PhaseRow& row : rows_) {
      path.resize(std::min(path.size(), row.depth));
      path.push_back({.name = row.name, .depth = row.depth, .kind = row.kind});
    }
  } else if (const auto known = parents_.find(total); known != parents_.end()) {
    flush();
    rows_ = known->second;
    for (std::size_t i = 0; i < rows_.size(); ++i) outline_.depth_of(std::min(2 * i, indent));
  }
}

//   CMR: Thread Roots                  49 us, workers (us):  49,   0, ---, ---,
// Concurrent Evacuation              9000 us with 1.98x parallelism
//   CE: Work                        17800 us total, per worker: 8950, 8850, ---, ---,
bool ShenandoahLines::add_row(std::string_view text, std::size_t indent) {
  const std::size_t unit = std::min({text.find(" us,"), text.find(" us with "), text.find(" us total"),
                                     text.ends_with(" us") ? text.size() - 3 : nowhere});
  std::string_view label = text.substr(0, unit);
  const auto ns = unit == nowhere ? std::nullopt : take_number_back(label, microsecond);
  // Rows are padded to a column, unless the name fills it.
  if (!ns || !label.ends_with(' ') || indent + unit < 36 || contains(label, "=") || !is_letter(label.front()))
    return false;
  label = trim_end(label);
  const WallTime time = WallTime::from_ns(*ns);

  // Older tables have rows under no parent. They stay with the row above.
  if (indent == 0) flush();
  if (take_back(label, " (G)")) {
    gross_ = time;
    return true;
  }
  const bool is_net = take_back(label, " (N)");
  const model::Name name = run_.names.intern(with_single_spaces(label));
  if (label.ends_with("<total>")) find_parent_of(name, indent);
  last_row_has_workers_ = contains(text, "parallelism");
  model::PhaseRow row{.name = name, .depth = outline_.depth_of(indent)};
  row.kind = rows_.empty() ? Kind::concurrent : rows_.front().kind;
  if (is_net) {
    row.kind = Kind::pause;
    // A cycle that is cancelled at exit may lack it, and the JVM's own sum then goes without.
    row.gross = std::exchange(gross_, WallTime{});
  }
  const std::size_t list = text.find(':', unit);
  // JDK 25 prints an empty list of workers after some rows of wall time, too.
  if (contains(label, ": ")) {
    add_workers(list == nowhere || last_row_has_workers_ ? "" : text.substr(list + 1), *ns, row);
    row.role = label.ends_with("<total>") ? core::PartRole::total : core::PartRole::part;
  } else {
    row.net = time;
  }
  // It is a delay of the application, and no phase of the collector.
  if (label == "Pacing") {
    run_.sink.on_pacing(run_.now, WorkerTime::from_ns(*ns));
    return true;
  }
  if (rows_.size() < most_rows) rows_.push_back(std::move(row));
  return true;
}

bool ShenandoahLines::add(std::string_view text, std::size_t indent) {
  if (text.starts_with("Trigger")) return add_trigger(text);
  if (take(text, "Failed to allocate Shared, ")) {
    // Failed to allocate Shared, 128M
    run_.failed_request = take_size(text);
    return true;
  }
  if (text.starts_with("All times are wall-clock times")) {
    run_.collector.settle(model::Collector::shenandoah);
    run_.has_events = true;
    flush();
    has_tables_ = true;
    return true;
  }
  // A table has no last line, and other threads' lines may come between its rows.
  return has_tables_ && add_row(text, indent);
}

void ShenandoahLines::flush() {
  run_.check_room(rows_);
  if (!rows_.empty() && !run_.has_scrambled_rows)
    run_.sink.on_phases({run_.now, rows_, model::RowSource::tables, run_.last_gc_id});
  rows_.clear();
  outline_.clear();
}

}  // namespace gcmeter::sources::hotspot_log
