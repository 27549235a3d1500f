#include "sources/openj9_log/log_reader.hpp"

#include <algorithm>
#include <array>

#include "model/common_notes.hpp"
#include "model/focus.hpp"
#include "model/result.hpp"
#include "model/sums.hpp"
#include "runtimes/openj9/openj9.hpp"
#include "sources/openj9_log/stanzas.hpp"

namespace gcmeter::sources::openj9_log {
namespace {

const model::NoteKind zone_assumed_note{
    "zone_assumed",
    "The log's dates have no time zone, and were taken to be in gcmeter's own. Set `TZ` to the zone of the log.",
    "The log's dates have no zone, and were taken as UTC{offset}. If that is wrong, set TZ to the JVM's zone."};

/// Between two pauses there are at most so many other numbered elements.
constexpr std::int64_t ids_between_pauses = 8;

std::string_view after(std::string_view text, std::string_view label) {
  const std::size_t at = text.find(label);
  return at == nowhere ? "" : text.substr(at + label.size());
}

/// The JVM numbers its elements from 1. Only the dates that begin and end a pause are taken, since they are in order.
class Describer final : public logs::LineDescriber {
 public:
  logs::Line describe(std::string_view text) override {
    // The next file may follow the last tag of this one directly.
    const std::size_t open = std::min(text.ends_with("/>") ? text.find('<') : text.rfind('<'), text.size());
    logs::Line line{{.message = static_cast<std::uint32_t>(open)}, text};
    const std::string_view tag = text.substr(open);
    line.names_the_build = tag.starts_with("<verbosegc");
    if (line.names_the_build) line.kind = logs::LineKind::file_header;
    std::string_view attributes = tag.substr(std::min(tag.find(' '), tag.size()));
    if (!take(attributes, " id=\"")) return line;
    const std::int64_t id = take_number(attributes).value_or(logs::none);
    const bool is_start = id == 1 && tag.starts_with("<initialized ");
    line.opens_a_collection = id != logs::none && tag.starts_with("<exclusive-start ");
    line.kind = line.opens_a_collection ? logs::LineKind::pause : logs::LineKind::message;
    line.is_unique = true;
    if (is_start) line.kind = logs::LineKind::announcement;
    if (!is_start) line.id = id;
    if (is_start || tag.starts_with("<exclusive-")) {
      const std::string_view timestamp = after(attributes, " timestamp=\"");
      line.time.epoch = parse_local_time(timestamp.substr(0, timestamp.find('"'))).value_or(logs::none);
    }
    return line;
  }
};

/// The dates of a log are only to the millisecond, and may be set, so a run is timed by the logged intervals.
class Parser final : public logs::RunParser {
 public:
  Parser(model::RunSinks& sinks, model::Names& names) : sink_{sinks.begin_run()}, stanzas_{*sink_, names} {
    facts.subject.runtime = model::Runtime::openj9;
  }

  bool add(const logs::Line& line, std::string_view file) override {
    if (!line.is_cut || line.text.ends_with('>')) tags_.add(line.text);
    if (!last_ && contains(line.text, " id=\"")) tags_.flush();
    file_ = file;
    return last_.has_value();
  }

  void finish() override {
    tags_.flush();
    fill(facts.subject.collector, stanzas_.collector());
    facts.has_gc_data = last_.has_value();
    facts.would_show_pauses = true;
    facts.lost_events |= tags_.has_lost_a_tag;
    if (is_in_a_pause_) {
      facts.warnings.push_back(model::notes::file_damaged.worded("{file} ends inside a pause, which is not counted.",
                                                                 {{"file", std::string{core::base_name(file_)}}}));
    }
    const std::int64_t minutes = std::abs(zone_offset_) / second / 60;
    facts.warnings.push_back(zone_assumed_note(
        {{"offset", fmt::format("{}{:02}:{:02}", zone_offset_ < 0 ? '-' : '+', minutes / 60, minutes % 60)}}));
    if (facts.lost_events) {
      facts.warnings.push_back(model::notes::events_lost.worded(
          "Some collections are missing from the log, or are garbled in it. A rotated file may be missing."));
    }
    sink_->on_run_end(std::move(facts));
  }

 private:
  struct Place {
    std::int64_t id;
    std::int64_t local_time;
  };

  void add_element(const Element& element) {
    constexpr std::size_t longest_version = 80;
    const std::string_view name = element.name();
    if (name == "exclusive-start" || name == "initialized") {
      const auto id = element.number("id");
      const auto time = element.local_time();
      // A rotated file may repeat the heading, under a later number.
      if (!id || !time || (name == "initialized" && id != 1)) return;
      if (!last_) begin_run({*id, *time});
      if (name != "initialized") begin_pause({*id, *time}, element.milliseconds("intervalms"));
    } else if (name == "verbosegc") {
      if (const auto version = element.text("version"); !version.empty())
        facts.subject.version = version.substr(0, longest_version);
    } else if (name == "attribute") {
      add_attribute(element);
    } else if (name == "vmarg") {
      add_argument(element.text("name"));
    } else if (last_ && name == "exclusive-end") {
      end_pause(element);
    } else if (last_) {
      stanzas_.add(element, [&] { return stamp_of(element); });
    }
  }

  void add_attribute(const Element& element) {
    constexpr auto numbers = std::to_array<std::pair<std::string_view, std::optional<std::int64_t> model::Settings::*>>(
        {{"maxHeapSize", &model::Settings::max_heap},
         {"initialHeapSize", &model::Settings::initial_heap},
         {"regionSize", &model::Settings::region},
         {"gcthreads", &model::Settings::parallel_workers},
         {"physicalMemory", &model::Settings::memory}});
    const std::string_view name = element.text("name");
    const auto number = element.number("value");
    for (const auto& [attribute, setting] : numbers) {
      if (name == attribute) facts.settings.*setting = number;
    }
    if (name.starts_with("numCPUs") && number > 0 && number < 100'000)
      facts.cpus = static_cast<int>(number.value_or(0));
    if (name != "gcPolicy") return;
    if (element.text("value").ends_with("metronome"))
      throw InputError{"it is of the policy metronome, which is not read"};
    facts.subject.collector = runtimes::openj9::collector_named(element.text("value"));
  }

  void add_argument(std::string_view option) {
    constexpr std::size_t most_options = 100;
    std::vector<std::string>& options =
        facts.subject.options ? *facts.subject.options : facts.subject.options.emplace();
    if (runtimes::openj9::is_gc_option(option) && options.size() < most_options)
      append_new(options, {std::string{option}});
  }

  void begin_run(Place first) {
    last_ = first;
    facts.has_its_start = first.id == 1;
    pause_start_ = {facts.has_its_start ? std::optional<std::int64_t>{0} : std::nullopt,
                    model::from_local(first.local_time)};
    zone_offset_ = first.local_time - pause_start_.epoch.value_or(0);
    sink_->on_time(pause_start_);
  }

  void begin_pause(Place place, std::optional<WallTime> interval) {
    const Place last = std::exchange(last_, place).value_or(place);
    const bool follows = place.id - std::max(last.id, last_end_id_) <= ids_between_pauses;
    WallTime by_date = WallTime::from_ns(place.local_time - last.local_time);
    const auto clocks_agree = [&] { return interval && std::abs((*interval - by_date).ns()) < 100 * millisecond; };
    if (!clocks_agree()) {
      // The zone may have changed to or from summer time.
      const std::int64_t offset = interval && follows && place.id != last.id
                                      ? model::local_offset_ns(pause_start_.epoch.value_or(0) + interval->ns())
                                      : place.local_time - model::from_local(place.local_time);
      by_date = by_date - WallTime::from_ns(offset - std::exchange(zone_offset_, offset));
    }
    const bool agree = clocks_agree();
    if (!agree && !follows) {
      facts.lost_events = true;
      sink_->on_gap();
    }
    const bool trusts_the_interval = interval && place.id != last.id && (agree || follows);
    const WallTime passed = trusts_the_interval ? *interval : std::max(by_date, WallTime{});
    const WallTime step = agree ? WallTime{} : by_date - passed;
    if (step != WallTime{}) sink_->on_clock_step(step);
    // The intervals are rounded down, so the date leads wherever the two have drifted apart.
    const std::int64_t date = place.local_time - zone_offset_;
    const std::int64_t drift = date - (pause_start_.epoch.value_or(0) + passed.ns() + step.ns());
    pause_start_ = pause_start_.plus(passed + WallTime::from_ns(std::abs(drift) > 2 * millisecond ? drift : 0));
    pause_start_.epoch = pause_start_.epoch.value_or(0) + step.ns();
    is_in_a_pause_ = true;
    sink_->on_time(pause_start_);
    stanzas_.begin_pause(pause_start_);
  }

  model::Stamp stamp_of(const Element& element) const {
    const std::int64_t start = last_ ? last_->local_time : 0;
    return pause_start_.plus(WallTime::from_ns(element.local_time().value_or(start) - start));
  }

  void end_pause(const Element& element) {
    const auto duration = element.milliseconds("durationms");
    facts.lost_events |= !duration;
    if (!duration) return;
    const model::Stamp end = std::exchange(is_in_a_pause_, false) ? pause_start_.plus(*duration) : stamp_of(element);
    last_end_id_ = element.number("id").value_or(0);
    sink_->on_time(end);
    stanzas_.end_pause(*duration, end);
  }

  std::unique_ptr<model::EventSink> sink_;
  Stanzas stanzas_;
  TagParser tags_{std::bind_front(&Parser::add_element, this)};
  std::string_view file_;
  std::optional<Place> last_;  ///< Of the run's start, or of the start of its last pause.
  std::int64_t last_end_id_ = 0;
  std::int64_t zone_offset_ = 0;
  model::Stamp pause_start_;
  bool is_in_a_pause_ = false;
};

}  // namespace

bool fits(std::string_view head) {
  return contains(head, "<verbosegc") || contains(head, "<exclusive-start ") || contains(head, "<gc-start ") ||
         contains(head, "u003cexclusive-start ");
}

constexpr logs::Syntax syntax = logs::Syntax::of<Describer, Parser>();

}  // namespace gcmeter::sources::openj9_log
