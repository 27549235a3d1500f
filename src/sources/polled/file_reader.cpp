#include "sources/polled/file_reader.hpp"

#include <boost/mp11/algorithm.hpp>

#include <algorithm>
#include <functional>
#include <map>

#include "core/parse.hpp"
#include "model/common_notes.hpp"
#include "sources/jfr/header.hpp"
#include "sources/jfr/types.hpp"
#include "sources/polled/replay.hpp"

namespace gcmeter::sources::polled {
namespace {

using jfr::Cursor;
using jfr::Damage;

const model::NoteKind stops_unrecorded_note{
    "stops_unrecorded",
    "The recorder could not read a JVM's counters. Run the recorder as root, or let it read memory.",
    "The recorder could not read the counters of {name}, so it has no pauses or stops. Under "
    "-XX:+PerfDisableSharedMem they are only in the JVM's memory, which `serve` reads only with --read-memory. For any "
    "other reason, see `gcmeter stat`."};

/// It holds the description of the events, and the first of them.
constexpr std::size_t opening_size = 16384;

/// Decodes one file by its own metadata, so that fields and events may be added.
class FileDecoder {
 public:
  using OnEvent = std::function<void(const model::polled::Event&)>;

  explicit FileDecoder(OnEvent on_event) : on_event_{std::move(on_event)} {}
  FileDecoder(const FileDecoder&) = delete;
  FileDecoder& operator=(const FileDecoder&) = delete;
  ~FileDecoder() = default;

  /// Returns how far it came.
  std::size_t decode(std::string_view chunk) {
    return jfr::for_each_event(chunk, true, [this](std::uint64_t type, Cursor event) {
      if (type == formats::jfr::metadata_type && plans_.empty()) read_metadata(event);
      if (const auto plan = plans_.find(type); plan != plans_.end()) plan->second(event);
    });
  }

  const std::optional<Jvm>& jvm() const { return jvm_; }

 private:
  template <class Event>
  using Step = std::function<void(Event&, Cursor&)>;

  static std::int64_t number_in(Cursor& event) {
    const std::uint64_t number = event.integer();
    if (number >= std::uint64_t{1} << 56U) throw Damage{"a number is impossibly large"};
    return static_cast<std::int64_t>(number);
  }

  template <class Event, class Value>
  Step<Event> step_for(Value Event::* member, As as) {
    if constexpr (!std::is_same_v<Value, std::string>) {
      return [member](Event& event, Cursor& bytes) { event.*member = static_cast<Value>(number_in(bytes)); };
    } else if (as == As::word) {
      return [this, member](Event& event, Cursor& bytes) {
        if (const auto word = words_.find(number_in(bytes)); word != words_.end()) event.*member = word->second;
      };
    } else {
      return [member](Event& event, Cursor& bytes) { event.*member = jfr::read_text(bytes).text; };
    }
  }

  template <class Event>
  void plan(const jfr::Type& type) {
    std::vector<Step<Event>> steps;
    for (const jfr::Field& field : type.fields) {
      Step<Event>& step = steps.emplace_back([&field](Event&, Cursor& bytes) { jfr::skip_field(bytes, field); });
      const auto choose = [&](auto member, std::string_view name, As as) {
        if (name == field.name) step = step_for<Event>(member, as);
      };
      choose(&Event::start, "startTime", As::time);
      Event::fields(choose);
    }
    plans_[type.id] = [this, steps = std::move(steps)](Cursor bytes) {
      Event event;
      for (const Step<Event>& step : steps) step(event, bytes);
      deliver(std::move(event));
    };
  }

  void read_metadata(Cursor event) {
    for (int field = 0; field < 3; ++field) event.integer();  // Its start, duration and id.
    types_ = jfr::Types{event};
    for (const auto& entry : types_.all()) {
      boost::mp11::mp_for_each<EventTypes>([&]<class Event>(const Event&) {
        const bool is_wanted = on_event_ || std::is_same_v<Event, Jvm>;
        if (is_wanted && entry.second.name == Event::type) plan<Event>(entry.second);
      });
    }
  }

  void deliver(Jvm jvm) { jvm_ = std::move(jvm); }
  void deliver(const Word& word) { words_[word.id] = word.text.substr(0, model::Names::longest); }
  void deliver(const model::polled::Event& event) { on_event_(event); }

  OnEvent on_event_;
  jfr::Types types_;
  std::map<std::uint64_t, std::function<void(Cursor)>> plans_;
  std::map<std::int64_t, std::string> words_;
  std::optional<Jvm> jvm_;
};

using SummarisedFile = std::pair<FileSummary, const input::Input*>;

void read_file(const input::Input& file, Replay& replay, std::vector<model::Warning>& warnings) {
  const auto stream = file.open();
  std::optional<std::string> damage;
  try {
    const jfr::Header header{stream->peek(formats::jfr::header::size)};
    FileDecoder decoder{[&replay](const model::polled::Event& event) { replay.add(event); }};
    if (decoder.decode(stream->peek(header.size).substr(0, header.size)) != header.size) damage = "it is cut short";
    if (!damage) replay.on_time(header.start_ns + header.duration_ns);
    stream->skip(std::min<std::size_t>(header.size, stream->peek(header.size).size()));
    if (!stream->peek(1).empty())
      throw InputError{"several of the recorder's files are joined in it. Give them one by one, or in an archive"};
  } catch (const Damage& error) {
    damage = error.what();
  }
  if (!damage) return;
  warnings.push_back(
      model::notes::file_damaged.worded("{file} is damaged ({damage}). The figures cover what could be read.",
                                        {{"file", std::string{core::base_name(file.name)}}, {"damage", *damage}}));
}

void read_run(std::span<const SummarisedFile> files, model::RunSinks& sinks, model::Names& names) {
  // The recorder's own files join up exactly, unless it was not running.
  constexpr std::int64_t least_gap_ns = 1'000'000;
  const FileSummary& first = files.front().first;
  const auto sink = sinks.begin_run();
  Replay replay{*sink, names, first.origin_ns};
  std::vector<model::Source> sources;
  std::vector<model::Warning> warnings;
  const model::Run about = files.back().first.jvm.about();
  for (const FileSummary* last = nullptr; const auto& each : files) {
    const FileSummary& summary = each.first;
    const input::Input& file = *each.second;
    if (last && summary.from_ns == last->from_ns && summary.to_ns <= last->to_ns && last->to_ns > last->from_ns)
      continue;
    if (last && summary.from_ns > last->to_ns + least_gap_ns)
      replay.on_gap(last->to_ns - last->origin_ns, summary.from_ns - summary.origin_ns);
    last = &summary;
    replay.on_time(summary.from_ns - summary.origin_ns);
    input::naming_errors(file.name, [&] { read_file(file, replay, warnings); });
    sources.push_back({model::SourceKind::jfr, std::string{core::base_name(file.name)}, std::nullopt, file.name});
  }
  replay.close_open_stop();
  model::RunFacts facts = replay.facts(about, true);
  facts.is_recording = true;
  facts.has_its_start = first.from_ns == first.origin_ns;
  facts.lost_events = !warnings.empty();
  facts.sources = std::move(sources);
  std::ranges::move(warnings, std::back_inserter(facts.warnings));
  if (!about.safepoints)
    facts.warnings.push_back(stops_unrecorded_note({{"name", about.subject.name.value_or("a JVM")}}));
  sink->on_run_end(std::move(facts));
}

}  // namespace

bool fits(std::string_view head) {
  // The names of types come early in the metadata, which only gcmeter puts first.
  constexpr std::size_t early = 1024;
  return head.starts_with(formats::jfr::magic) && head.substr(0, early).find(Jvm::type) != std::string_view::npos;
}

bool is_recorders_name(std::string_view name) {
  constexpr std::string_view prefix = "gcmeter-";
  constexpr std::string_view suffix = ".jfr";
  if (!name.starts_with(prefix) || !name.ends_with(suffix)) return false;
  std::string marks{name.substr(prefix.size(), name.size() - prefix.size() - suffix.size())};
  std::erase_if(marks, [](char c) { return c >= '0' && c <= '9'; });
  return marks == "TZ--";
}

std::optional<FileSummary> summary_of(const input::Input& file) {
  FileSummary summary{.is_cut = true};
  bool is_ours = is_recorders_name(core::base_name(file.name));
  try {
    const auto stream = file.open();
    const std::string_view opening = stream->peek(opening_size).substr(0, opening_size);
    is_ours = fits(opening) || (is_ours && opening.size() < opening_size);
    if (!is_ours) return std::nullopt;
    const jfr::Header header{opening};
    summary.origin_ns = header.origin_epoch_ns;
    summary.from_ns = header.origin_epoch_ns + header.start_ns;
    summary.to_ns = summary.from_ns + header.duration_ns;
    FileDecoder decoder{nullptr};
    decoder.decode(opening);
    summary.is_cut = !decoder.jvm();
    summary.jvm = decoder.jvm().value_or(Jvm{});
  } catch (const InputError&) {
    if (!is_ours) return std::nullopt;
  }
  return summary;
}

std::vector<Lapse> lapses_in(input::Stream& stream) {
  using namespace model::polled;
  constexpr std::int64_t longest_sample_ns = (Sample::usual_seconds + 1) * 1'000'000'000;
  const jfr::Header header{stream.peek(formats::jfr::header::size)};
  std::vector<Lapse> lapses;
  const auto add = [&](std::int64_t start, std::int64_t duration, bool was_held_up) {
    lapses.push_back({header.origin_epoch_ns + start, header.origin_epoch_ns + start + duration, was_held_up});
  };
  FileDecoder decoder{[&add](const Event& event) {
    if (const auto* stop = std::get_if<Stop>(&event); stop && stop->leeway > 0)
      add(stop->start - stop->leeway, stop->duration + (2 * stop->leeway), true);
    if (const auto* sample = std::get_if<Sample>(&event); sample && sample->duration > longest_sample_ns)
      add(sample->start, sample->duration, true);
    if (const auto* failure = std::get_if<WriteFailure>(&event)) add(failure->start, failure->duration, false);
  }};
  try {
    decoder.decode(stream.peek(header.size).substr(0, header.size));
  } catch (const Damage&) {
    return lapses;  // Reading the file for its stops reports the damage.
  }
  return lapses;
}

std::vector<std::string> read_files(std::span<const input::Input> inputs, model::RunSinks& sinks, model::Names& names) {
  std::map<std::pair<std::int64_t, std::int64_t>, std::vector<SummarisedFile>> by_run;
  for (const input::Input& file : inputs) {
    const auto summary = summary_of(file);
    if (!summary || summary->is_cut)
      throw InputError{"{}: it is a cut or damaged recording: it does not say which JVM it is of", file.name};
    by_run[{summary->origin_ns, summary->jvm.pid}].emplace_back(*summary, &file);
  }
  for (auto& [origin_and_pid, files] : by_run) {
    // Of two copies, the longer comes first.
    std::ranges::sort(files, {}, [](const auto& file) { return std::pair{file.first.from_ns, -file.first.to_ns}; });
    read_run(files, sinks, names);
  }
  return {};
}

}  // namespace gcmeter::sources::polled
