#include "sources/logs/read_logs.hpp"

#include <algorithm>
#include <queue>
#include <set>

#include "core/parse.hpp"
#include "model/sums.hpp"
#include "sources/logs/same_jvm.hpp"
#include "sources/logs/seen_lines.hpp"

namespace gcmeter::sources::logs {
namespace {

const model::NoteKind run_repeated_note{
    "run_repeated",
    "A log holds the same run more than once. Check how the file was put together.",
    "Two of these runs have the very same pauses, and both are in the sums. The log may have been joined to a copy of "
    "itself.",
    {.concerns_a_gate = true}};

/// Shortens each origin to the words that tell it from the others. So a JVM that is alone gets no name.
std::map<std::string, std::string> short_names(const std::vector<Segment>& segments) {
  constexpr std::size_t longest_name = 200;
  std::map<std::string, std::vector<std::string_view>> words;
  std::map<std::string_view, std::size_t> counts;
  for (const Segment& segment : segments) {
    if (segment.origin.empty() || words.contains(segment.origin) || (!segment.has_events() && !segment.is_announced))
      continue;
    std::vector<std::string_view>& own = words[segment.origin];
    std::string_view rest = segment.origin;
    for (auto word = core::take_word(rest); !word.empty(); word = core::take_word(rest)) append_new(own, {word});
    for (const std::string_view word : own) ++counts[word];
  }
  std::map<std::string, std::string> names;
  for (auto& [origin, own] : words) {
    std::erase_if(own, [&](std::string_view word) { return counts[word] == words.size(); });
    names[origin] = fmt::format("{}", fmt::join(own, " ")).substr(0, longest_name);
  }
  return names;
}

/// Whether another segment of the stretch has the same kind of lines on both sides of this moment.
bool is_covered(const Stretch& stretch, const Segment& segment, LineTime moment) {
  return std::ranges::any_of(stretch, [&](const Segment* other) {
    return other->is_main() == segment.is_main() && moment.since(other->first) > 0 && other->last.since(moment) > 0;
  });
}

/// Hands the lines of one JVM to its parser, in order and each once.
class RunFeeder {
 public:
  RunFeeder(LogFiles& files, RunParser& parser) : files_{files}, parser_{parser} {}

  /// Merges the segments by time. Each keeps its own order.
  void add(Stretch stretch, bool is_last) {
    const auto all_have = [&](std::int64_t LineTime::* clock) {
      return std::ranges::all_of(stretch,
                                 [=](auto* each) { return each->first.*clock != none && each->last.*clock != none; });
    };
    const auto clock = all_have(&LineTime::uptime) ? &LineTime::uptime : &LineTime::epoch;
    const auto place_of = [clock, has_clock = all_have(clock)](LineTime time, std::int64_t id) {
      return has_clock ? time.*clock : id;
    };
    // Within a moment, phases are written first and the safepoint last. Of whole logs, the most detailed leads.
    std::ranges::stable_sort(stretch, {}, [](const Segment* each) {
      return std::tuple{!each->is_main() && each->safepoints > 0, each->is_main(),
                        each->is_announced ? -each->lines : 0};
    });
    using Turn = std::pair<std::int64_t, std::size_t>;
    std::priority_queue<Turn, std::vector<Turn>, std::greater<>> turns;
    for (std::size_t i = 0; i < stretch.size(); ++i)
      turns.emplace(place_of(stretch[i]->first, stretch[i]->first_id), i);
    std::vector<std::optional<Source>> sources(stretch.size());
    while (!turns.empty()) {
      Turn turn = turns.top();
      turns.pop();
      std::optional<Source>& source = sources[turn.second];
      const Segment& segment = *stretch[turn.second];
      input::naming_errors(files_.inputs[segment.file].name, [&] {
        bool has_line = source || begin(source.emplace(*this, stretch, segment, is_last));
        for (; has_line; has_line = source->next()) {
          turn.first = std::max(turn.first, place_of(source->reader.line.time, source->reader.line.id));
          if (!turns.empty() && turns.top() < turn) return turns.push(turn);
          add_line(*source);
        }
        source.reset();
      });
    }
  }

  void add_cut_line() {
    if (cut_line_) parse({cut_line_->facts, cut_line_->text}, cut_line_->file);
    cut_line_.reset();
  }

  std::vector<std::size_t> files_with_data;

 private:
  /// A segment that is being read.
  struct Source {
    Source(RunFeeder& feeder, const Stretch& all, const Segment& own, bool is_last)
        : stretch{all}, segment{own}, reader{feeder.files_, own}, more_follows{!is_last} {}

    bool next() {
      is_checked = may_be_copy() || (more_follows && reader.is_near_the_end());
      return reader.next(is_checked);
    }
    bool may_be_copy() const { return has_only_repeated || copies > 1 || stretch.size() > 1; }

    const Stretch& stretch;
    const Segment& segment;
    LogFiles::Reader reader;
    bool more_follows;
    std::int64_t copies = segment.has_several_writers ? 1 : segment.copies();
    LineTime now{};
    /// It has given no new line yet, so it may still be repeating the end of the segment before it.
    bool has_only_repeated = true;
    /// Only lines that may be a copy, or may be copied, are worth the cost of `SeenLines`.
    bool is_checked = true;
  };
  struct CutLine {
    LineFacts facts;
    std::string text;
    std::size_t file;
  };

  bool begin(Source& source) {
    const Segment& segment = source.segment;
    if (segment.has_ids()) parser_.note_seam(segment.first_id, files_.inputs[segment.file].name);
    parser_.facts.has_several_writers |= segment.has_several_writers;
    parser_.has_scrambled_rows |= segment.has_scrambled_rows;
    // A file may begin inside a record that another has whole.
    const bool skips_the_start = is_covered(source.stretch, segment, segment.first);
    while (source.next()) {
      if (!skips_the_start || source.reader.line.time) return true;
    }
    return false;
  }

  void add_line(Source& source) {
    const Line& line = source.reader.line;
    const Segment& segment = source.segment;
    if (line.is_cut &&
        (is_covered(source.stretch, segment, segment.last) || (cut_line_ && cut_line_->text.starts_with(line.text))))
      return note_data(segment.file);
    if (source.is_checked) {
      if (line.time) source.now = line.time;
      if (seen_.is_copy(line, source.now, &segment, source.copies) && source.may_be_copy())
        return note_data(segment.file);
      source.has_only_repeated &= line.kind <= LineKind::announcement;
    }
    if (!cut_line_ && !line.is_cut) return parse(line, segment.file);

    // After a file that ends in mid-line, the next has that line again, or the rest of it, or neither.
    if (cut_line_ && line.text.starts_with(cut_line_->text)) cut_line_.reset();
    if (line.kind != LineKind::other && (line.time || line.message == 0)) add_cut_line();
    cut_line_ = {line, (cut_line_ ? cut_line_->text : "").append(line.text), segment.file};
    if (!line.is_cut) add_cut_line();
  }

  void parse(const Line& line, std::size_t file) {
    if (parser_.add(line, files_.inputs[file].name)) note_data(file);
  }

  void note_data(std::size_t file) {
    if (file != std::exchange(last_file_, file)) append_new(files_with_data, {file});
  }

  LogFiles& files_;
  RunParser& parser_;
  SeenLines seen_;
  std::optional<CutLine> cut_line_;
  std::optional<std::size_t> last_file_;
};

}  // namespace

std::vector<std::string> read_logs(const Syntax& syntax, std::span<const input::Input> inputs,
                                   std::span<const std::string> stream_fields, model::RunSinks& sinks,
                                   model::Names& names) {
  const auto describer = syntax.make_describer();
  LogFiles files{inputs, *describer, stream_fields};
  auto origins = short_names(files.segments);
  if (!stream_fields.empty() && origins.empty())
    throw InputError{"no record with GC text has the field {}, given with --stream-field",
                     fmt::join(stream_fields, " or ")};

  std::set<std::size_t> files_with_data;
  for (const JvmLog& log : group_by_jvm(files)) {
    const auto parser = syntax.make_parser(sinks, names);
    model::RunFacts& facts = parser->facts;
    RunFeeder feeder{files, *parser};
    if (log.may_repeat_another) facts.warnings.push_back(run_repeated_note());
    for (const Stretch& stretch : log.stretches) {
      feeder.add(stretch, &stretch == &log.stretches.back());
      for (const Segment* segment : stretch) {
        if (const std::string& name = origins[segment->origin]; !name.empty()) facts.subject.origin = name;
      }
    }
    input::naming_errors(inputs[log.stretches.back().back()->file].name, [&] {
      feeder.add_cut_line();
      for (const std::size_t file : feeder.files_with_data) {
        files_with_data.insert(file);
        facts.sources.push_back(log_source(inputs[file].name));
        append_new(facts.warnings, files.damage[file]);
      }
      parser->finish();
    });
  }
  std::vector<std::string> without_data;
  for (std::size_t file = 0; file < inputs.size(); ++file) {
    if (!files_with_data.contains(file))
      without_data.push_back(inputs[file].name + (files.damage[file].empty() ? "" : " (which is cut or damaged)"));
  }
  return without_data;
}

}  // namespace gcmeter::sources::logs
