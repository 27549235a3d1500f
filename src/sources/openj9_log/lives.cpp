#include "sources/openj9_log/lives.hpp"

#include <fmt/chrono.h>

#include <algorithm>
#include <array>
#include <ctime>
#include <list>
#include <set>

#include "core/parse.hpp"
#include "model/common_notes.hpp"
#include "model/sums.hpp"
#include "runtimes/openj9/openj9.hpp"
#include "sources/openj9_log/stanzas.hpp"
#include "sources/text/scan.hpp"

namespace gcmeter::sources::openj9_log {
namespace {

const model::NoteKind zone_assumed_note{
    "zone_assumed", "The log's dates have no time zone, and were taken to be in gcmeter's own.",
    "The log's dates have no zone, and were taken as UTC{offset}. If that is wrong, set TZ to the JVM's zone."};

constexpr std::int64_t second_ns = 1'000'000'000;
constexpr std::size_t most_open_lives = 64;
/// Between two pauses there are at most so many other numbered elements.
constexpr std::int64_t ids_between_pauses = 8;

/// Where a log is: the JVM numbers its elements from 1.
struct Mark {
  std::int64_t id = 0;
  std::int64_t local_time = 0;
  auto operator<=>(const Mark&) const = default;
};

std::optional<Mark> mark_of(const Element& element) {
  const auto id = element.number("id");
  const auto time = element.local_time();
  return id && time ? std::optional{Mark{*id, *time}} : std::nullopt;
}

std::int64_t zone_offset_ns(std::int64_t local_time) {
  std::tm fields = fmt::gmtime(local_time / second_ns);
  fields.tm_isdst = -1;
  return ((local_time / second_ns) - std::mktime(&fields)) * second_ns;
}

/// What <verbosegc> and <initialized> say.
struct Heading {
  model::Subject subject{.runtime = model::Runtime::openj9};
  model::Settings settings{};
  std::optional<int> cpus{};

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
      if (name == attribute) settings.*setting = number;
    }
    if (name.starts_with("numCPUs") && number > 0 && number < 100'000) cpus = static_cast<int>(number.value_or(0));
    if (name != "gcPolicy") return;
    if (element.text("value").ends_with("metronome"))
      throw InputError{"it is of the policy metronome, which is not read"};
    subject.collector = runtimes::openj9::collector_named(element.text("value"));
  }

  void add_argument(std::string_view option) {
    constexpr std::size_t most_options = 100;
    if (!subject.options) subject.options.emplace();
    if (runtimes::openj9::is_gc_option(option) && subject.options->size() < most_options)
      append_new(*subject.options, {std::string{option}});
  }
};

/// One life of a JVM. Its dates are only to the millisecond, and may be set, so it is timed by the logged intervals.
struct Life {
  Life(model::RunSinks& sinks, model::Names& names, Mark first)
      : sink{sinks.begin_run()}, stanzas{*sink, names}, last{first}, offset{zone_offset_ns(first.local_time)} {
    facts.has_its_start = first.id == 1;
    pause_start = {facts.has_its_start ? std::optional<std::int64_t>{0} : std::nullopt, first.local_time - offset};
    sink->on_time(pause_start);
  }

  void begin_pause(Mark mark, std::optional<WallTime> interval) {
    constexpr std::int64_t agreement_ns = second_ns / 10;
    const WallTime by_date = WallTime::from_ns(mark.local_time - last.local_time);
    const bool agree = interval && std::abs((*interval - by_date).ns()) < agreement_ns;
    const bool follows = mark.id - std::max(last.id, last_end_id) <= ids_between_pauses;
    if (mark != last && !agree && !follows) {
      facts.lost_events = true;
      sink->on_gap();
    }
    const WallTime passed = interval && mark != last && (agree || follows) ? *interval : std::max(by_date, WallTime{});
    const WallTime step = agree ? WallTime{} : by_date - passed;
    if (step != WallTime{}) sink->on_clock_step(step);
    // The intervals are rounded down, so the date leads wherever the two have drifted apart.
    const std::int64_t date = mark.local_time - offset;
    const std::int64_t drift = date - (pause_start.epoch.value_or(0) + passed.ns() + step.ns());
    pause_start = pause_start.plus(passed + WallTime::from_ns(std::abs(drift) > 2'000'000 ? drift : 0));
    pause_start.epoch = pause_start.epoch.value_or(0) + step.ns();
    last = mark;
    is_in_a_pause = true;
    sink->on_time(pause_start);
    stanzas.begin_pause(pause_start);
  }

  model::Stamp stamp_of(const Element& element) const {
    return pause_start.plus(WallTime::from_ns(element.local_time().value_or(last.local_time) - last.local_time));
  }

  void end_pause(const Element& element) {
    const auto duration = element.milliseconds("durationms");
    facts.lost_events |= !duration;
    if (!duration) return;
    const model::Stamp end = std::exchange(is_in_a_pause, false) ? pause_start.plus(*duration) : stamp_of(element);
    last_end_id = element.number("id").value_or(0);
    sink->on_time(end);
    stanzas.end_pause(*duration, end);
  }

  void finish() {
    facts.subject = heading.subject;
    fill(facts.subject.collector, stanzas.collector());
    facts.settings = heading.settings;
    facts.cpus = heading.cpus;
    facts.would_show_pauses = true;
    const std::int64_t minutes = std::abs(offset) / second_ns / 60;
    facts.warnings.push_back(zone_assumed_note(
        {{"offset", fmt::format("{}{:02}:{:02}", offset < 0 ? '-' : '+', minutes / 60, minutes % 60)}}));
    if (facts.lost_events) {
      facts.warnings.push_back(model::notes::events_lost.worded(
          "Some collections are missing from the log, or are garbled in it. A rotated file may be missing."));
    }
    sink->on_run_end(std::move(facts));
  }

  std::unique_ptr<model::EventSink> sink;
  Stanzas stanzas;
  Mark last;  ///< Of its start, or of the start of its last pause.
  std::int64_t offset;
  std::int64_t last_end_id = 0;
  model::Stamp pause_start{};
  bool is_in_a_pause = false;
  std::set<Mark> entries{};  ///< The first marks of its files, by which a copy is known.
  Heading heading{};
  model::RunFacts facts{};
};

class LogReader {
 public:
  LogReader(model::RunSinks& sinks, model::Names& names) : sinks_{sinks}, names_{names} {}

  /// Returns whether it had GC data.
  bool read(const input::Input& input) {
    source_ = {model::SourceKind::gclog, std::string{core::base_name(input.name)}, std::nullopt, input.name};
    life_ = nullptr;
    heading_ = {};
    has_data_ = false;
    const auto stream = input.open();
    const std::int64_t broken = read_elements(*stream, [this](const Element& element) {
      add(element);
      return true;
    });
    if (!life_) return has_data_;
    life_->facts.lost_events |= broken > 0;
    if (life_->is_in_a_pause && !is_repeat_) {
      life_->facts.warnings.push_back(model::notes::file_damaged.worded(
          "{file} ends inside a pause, which is not counted.", {{"file", source_.file.value_or("")}}));
    }
    input::warn_of_damage(input.name, *stream, life_->facts.warnings);
    return true;
  }

  void finish() {
    for (Life& life : lives_) life.finish();
  }

 private:
  /// Finds the life that goes on at this mark, at the start of a file or where the numbers go back.
  void enter(Mark mark) {
    const auto is_copy = [mark](const Life& life) { return life.entries.contains(mark); };
    auto found = std::ranges::find_if(lives_, is_copy);
    for (auto each = lives_.begin(); each != lives_.end() && (found == lives_.end() || !is_copy(*found)); ++each) {
      const bool is_next = mark.id > each->last_end_id && mark.id - each->last_end_id <= ids_between_pauses;
      const bool may_follow = mark.id > each->last.id && (is_next || mark.local_time >= each->last.local_time) &&
                              (!heading_.subject.version || heading_.subject.version == each->heading.subject.version);
      if (may_follow && (found == lives_.end() || each->last.id > found->last.id)) found = each;
    }
    is_repeat_ = found != lives_.end() && is_copy(*found);
    if (found == lives_.end()) {
      if (lives_.size() == most_open_lives) {
        lives_.front().finish();
        lives_.pop_front();
      }
      found = lives_.emplace(lives_.end(), sinks_, names_, mark);
      found->heading = heading_;
    }
    life_ = &*found;
    life_->entries.insert(mark);
    append_new(life_->facts.sources, {source_});
    has_data_ = true;
  }

  void begin_pause(const Element& element) {
    const auto mark = mark_of(element);
    if (!mark) return;
    if (!life_ || mark->id <= last_id_) enter(*mark);
    last_id_ = mark->id;
    is_repeat_ &= mark->id < life_->last_end_id;
    if (!is_repeat_) life_->begin_pause(*mark, element.milliseconds("intervalms"));
  }

  void add(const Element& element) {
    const std::string_view name = element.name();
    if (name == "exclusive-start") return begin_pause(element);
    if (name == "verbosegc") {
      heading_ = {};
      if (const auto version = element.text("version"); !version.empty())
        heading_.subject.version = version.substr(0, 80);
      life_ = nullptr;
    } else if (name == "initialized") {
      // A rotated file may repeat the heading, under a later number.
      if (const auto mark = mark_of(element); mark && mark->id == 1) enter(*mark);
      last_id_ = 1;
    } else if (name == "attribute") {
      (life_ ? life_->heading : heading_).add_attribute(element);
    } else if (name == "vmarg") {
      (life_ ? life_->heading : heading_).add_argument(element.text("name"));
    } else if (name == "exclusive-end" && life_ && !is_repeat_) {
      life_->end_pause(element);
    } else if (life_ && !is_repeat_) {
      life_->stanzas.add(element, [&] { return life_->stamp_of(element); });
    }
  }

  model::RunSinks& sinks_;
  model::Names& names_;
  std::list<Life> lives_;
  Life* life_ = nullptr;
  Heading heading_;
  model::Source source_;
  std::int64_t last_id_ = 0;
  bool is_repeat_ = false;  ///< Another file had these elements.
  bool has_data_ = false;
};

}  // namespace

bool fits(std::string_view head) {
  return contains(head, "<verbosegc") || contains(head, "<exclusive-start ") || contains(head, "<gc-start ") ||
         contains(head, "u003cexclusive-start ");
}

std::vector<std::string> read_logs(std::span<const input::Input> inputs, model::RunSinks& sinks, model::Names& names) {
  std::vector<std::pair<std::optional<Mark>, const input::Input*>> files;
  for (const input::Input& input : inputs) {
    std::optional<Mark>& first = files.emplace_back(std::nullopt, &input).first;
    if (inputs.size() == 1) break;
    input::naming_errors(input.name, [&] {
      read_elements(*input.open(), [&first](const Element& element) { return !(first = mark_of(element)); });
    });
  }
  std::ranges::stable_sort(files, {}, [](const auto& file) { return file.first.value_or(Mark{}).local_time; });
  LogReader reader{sinks, names};
  std::vector<std::string> without_data;
  for (const auto& file : files) {
    input::naming_errors(file.second->name, [&] {
      if (!reader.read(*file.second)) without_data.push_back(file.second->name);
    });
  }
  reader.finish();
  return without_data;
}

}  // namespace gcmeter::sources::openj9_log
