#include "sources/hotspot_log/log_set.hpp"

#include <algorithm>
#include <limits>
#include <tuple>

#include "core/parse.hpp"
#include "sources/formats.hpp"
#include "sources/hotspot_log/decorators.hpp"
#include "sources/hotspot_log/legacy_stamp.hpp"
#include "sources/hotspot_log/log_reader.hpp"
#include "sources/hotspot_log/overlap.hpp"
#include "sources/text/lines.hpp"

namespace gcmeter::sources::hotspot_log {
namespace {

/// How a file begins.
struct Start {
  model::Stamp stamp;
  std::optional<std::int64_t> gc_id;
  bool announced = false;
  bool done = false;

  /// A JVM can fill several small files within one millisecond, and then only their ends and names tell their order.
  model::Stamp last_stamp;
  std::string_view name;

  auto among_equals() const {
    return std::tuple{!announced, gc_id, !last_stamp, last_stamp.epoch, last_stamp.uptime, name.size(), name};
  }
  auto order() const { return std::tuple{stamp.epoch, stamp.uptime, among_equals()}; }
};

LegacyStamp stamp_of(std::string_view line) {
  const UnifiedLine unified = parse_unified(line);
  if (unified.is_surely_unified() || unified.stamp) return {unified.stamp, unified.gc_id};
  std::string_view before =
      line.substr(0, std::min({line.find('['), line.find("Total time"), line.find("Application time")}));
  return take_legacy_stamp(before);
}

void probe(const input::Input& input, Start& start, Opening& opening) {
  constexpr std::size_t enough = std::size_t{1} << 20U;
  const auto whole = input.open();
  const std::string_view bytes = whole->peek(enough);
  start.name = input.name;
  input::Stream head = input::Stream::of_bytes(bytes);
  Lines lines{head};
  while (const auto line = lines.next()) {
    if (is_file_header(*line)) continue;
    if (!opening.is_enough() && (!lines.was_cut() || opening.lines.empty())) opening.add(*line);
    const LegacyStamp found = stamp_of(*line);
    if (!start.stamp) start.stamp = found.stamp;
    start.announced |= !start.gc_id && runtimes::hotspot::collector_announced(parse_unified(*line).text).has_value();
    if (!start.gc_id) start.gc_id = found.gc_id;
    if (found.stamp) start.last_stamp = found.stamp;
    const bool time_has_passed =
        found.stamp && (found.stamp.uptime != start.stamp.uptime || found.stamp.epoch != start.stamp.epoch);
    if (opening.is_enough() && (time_has_passed || (!start.stamp && start.gc_id))) return;
  }
}

/// How far a file's start is from where the run has come to, if it can be of that run.
std::optional<std::int64_t> distance(const LogRun& run, const Start& start) {
  constexpr std::int64_t disorder = 50 * millisecond;
  const auto [uptime, epoch] = start.stamp;
  if (!run.now && !run.last_gc_id && !run.has_events && !run.announced) return std::nullopt;
  if (start.announced || (start.gc_id == 0 && run.last_gc_id > 1)) return std::nullopt;
  if (uptime && run.now.uptime) {
    const std::int64_t ahead = *uptime - *run.now.uptime;
    const bool clocks_agree =
        !epoch || !run.now.epoch || std::abs(*epoch - *run.now.epoch - ahead) < second + (std::abs(ahead) / 1000);
    return ahead >= -disorder && clocks_agree ? std::optional{ahead} : std::nullopt;
  }
  if (epoch && run.now.epoch)
    return *epoch - *run.now.epoch >= -disorder ? std::optional{*epoch - *run.now.epoch} : std::nullopt;
  if (start.gc_id && run.last_gc_id) {
    return *start.gc_id + 8 >= *run.last_gc_id ? std::optional{std::abs(*start.gc_id - *run.last_gc_id)} : std::nullopt;
  }
  return !start.stamp || !run.now ? std::optional{std::numeric_limits<std::int64_t>::max()} : std::nullopt;
}

class SetReader {
 public:
  SetReader(std::span<const input::Input> inputs, model::RunSinks& sinks, model::Names& names)
      : inputs_{inputs}, starts_(inputs.size()), reader_{sinks, names} {
    if (inputs.size() == 1) return;
    std::vector<Opening> openings(inputs.size());
    for (std::size_t i = 0; i < inputs.size(); ++i)
      input::naming_errors(inputs[i].name, [&] { probe(inputs[i], starts_[i], openings[i]); });
    overlaps_.emplace(std::move(openings));
  }

  std::vector<std::string> read_all() {
    for (std::size_t count = 0; count < inputs_.size(); ++count) {
      const std::size_t file = choose_next(count == 0);
      starts_[file].done = true;
      input::naming_errors(inputs_[file].name, [&] { read(file); });
    }
    end_run();
    return std::move(without_data_);
  }

 private:
  template <class Key>
  std::optional<std::size_t> best(const Key& key) const {
    std::optional<std::size_t> found;
    decltype(key(0)) least;
    for (std::size_t i = 0; i < starts_.size(); ++i) {
      const auto value = starts_[i].done ? std::nullopt : key(i);
      if (!value || (least && !(*value < *least))) continue;
      least = value;
      found = i;
    }
    return found;
  }

  std::size_t choose_next(bool first) {
    const auto order = [&](std::size_t i) { return std::optional{starts_[i].order()}; };
    if (first || !overlaps_) return best(order).value_or(0);
    if (const auto file = best([&](std::size_t i) { return overlaps_->overlaps(i) ? order(i) : std::nullopt; }))
      return *file;
    const auto nearness = [&](std::size_t i) {
      const auto gap = distance(reader_.run(), starts_[i]);
      return gap ? std::optional{std::pair{*gap, starts_[i].among_equals()}} : std::nullopt;
    };
    if (const auto file = best(nearness)) {
      reader_.run().note_seam(starts_[*file].gc_id, inputs_[*file].name);
      return *file;
    }
    end_run();
    return best(order).value_or(0);
  }

  void add(std::string_view line, const Place& place) {
    if (overlaps_ && !is_file_header(line)) overlaps_->on_line(line);
    reader_.add(line, place, origin_);
    if (!reader_.is_in_order()) throw Tangled{};
  }

  void add_tail() {
    if (const std::string_view line = trim_end(tail_); !line.empty()) add(line, tail_place_);
    tail_.clear();
  }

  void end_run() {
    add_tail();
    reader_.end_run();
    if (!reader_.is_in_order()) throw Tangled{};
  }

  /// A file may end in mid-line. The next has that line again, or the rest of it, or neither.
  void add_at_seam(std::string_view line, Place place, bool is_cut, bool overlaps) {
    if (overlaps && is_cut && line.size() <= tail_.size()) return;
    if (overlaps || line.starts_with(tail_)) tail_.clear();
    if (stamp_of(line).stamp || line.starts_with("GC(") || is_file_header(line)) add_tail();
    if (tail_.empty()) tail_place_ = place;
    tail_ += line;
    if (!is_cut) add_tail();
  }

  void read(std::size_t file) {
    const input::Input& input = inputs_[file];
    const auto stream = input.open();
    Lines lines{*stream};
    const auto overlap = overlaps_ ? overlaps_->take(file) : std::nullopt;
    std::size_t to_skip = overlap.value_or(0);
    bool has_data = overlap.has_value();
    Place place{input.name};
    while (auto line = lines.next()) {
      place.line = lines.number();
      if (lines.labels().origin != origin_) origin_ = lines.labels().origin;
      if (to_skip > 0) {
        if (!is_file_header(*line)) --to_skip;
        continue;
      }
      if (tail_.empty() && !lines.was_cut()) {
        add(*line, place);
      } else {
        add_at_seam(*line, place, lines.was_cut(), overlap.has_value());
      }
      has_data |= reader_.run().has_line_of(input.name);
    }
    if (inputs_.size() == 1) add_tail();
    has_data |= reader_.run().has_line_of(input.name) || stamp_of(tail_).stamp || stamp_of(tail_).gc_id;
    input::warn_of_damage(input.name, *stream, reader_.run().facts.warnings);
    if (!has_data) without_data_.push_back(input.name + (*stream->damage ? " (which is cut or damaged)" : ""));
  }

  std::span<const input::Input> inputs_;
  std::vector<Start> starts_;
  std::optional<OverlapFinder> overlaps_;
  LogReader reader_;
  std::string origin_;
  std::string tail_;
  Place tail_place_;
  std::vector<std::string> without_data_;
};

}  // namespace

std::vector<std::string> read_logs(std::span<const input::Input> inputs, model::RunSinks& sinks, model::Names& names) {
  return inputs.empty() ? std::vector<std::string>{} : SetReader{inputs, sinks, names}.read_all();
}

}  // namespace gcmeter::sources::hotspot_log
