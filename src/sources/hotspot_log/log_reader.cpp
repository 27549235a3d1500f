#include "sources/hotspot_log/log_reader.hpp"

#include <algorithm>

#include "core/parse.hpp"
#include "sources/histogram/histogram.hpp"
#include "sources/hotspot_log/legacy.hpp"
#include "sources/hotspot_log/legacy_titles.hpp"
#include "sources/hotspot_log/unified.hpp"

namespace gcmeter::sources::hotspot_log {
namespace {

using logs::LineKind;

/// Two events of this length, one after the other, cannot end in the same moment.
constexpr std::int64_t longer_than_a_moment = 4 * millisecond;

void set_place(logs::Line& line, model::Stamp stamp, std::optional<std::int64_t> gc_id) {
  line.time = {stamp.uptime.value_or(logs::none), stamp.epoch.value_or(logs::none)};
  line.id = gc_id.value_or(logs::none);
}

bool is_row(std::string_view text) {
  return text.starts_with("  ") || text.starts_with("Metaspace: ") || text.starts_with("Eden regions: ") ||
         text.starts_with("Survivor regions: ") || text.starts_with("Old regions: ") ||
         text.starts_with("Humongous regions: ");
}

void describe_unified(const UnifiedLine& unified, logs::Line& line) {
  std::string_view text = unified.text;
  set_place(line, unified.stamp, unified.gc_id);
  line.kind = LineKind::message;
  if (!unified.gc_id) {
    if (text.starts_with("Safepoint \"")) {
      line.kind = LineKind::safepoint;
      line.duration = number_after(text.substr(std::min(text.size(), text.rfind("Total: "))), "Total: ").value_or(0);
      line.is_unique = true;
    } else if (text.starts_with(stopped_line)) {
      line.kind = LineKind::safepoint;
      line.duration = number_after(text, "stopped: ", second).value_or(0);
      line.is_unique = line.time && line.duration > longer_than_a_moment;
    } else if (runtimes::hotspot::collector_announced(text)) {
      line.kind = LineKind::announcement;
    }
  } else if (unified.indent >= 2 || is_row(text)) {
    line.kind = LineKind::row;
  } else if (text.starts_with("Pause ") && take_back(text, "ms")) {
    // ZGC has sub-phases that are called so, for each thread.
    if (contains(text, "Worker") || contains(text, "Thread)") || contains(text, "Driver")) return;
    line.kind = LineKind::pause;
    line.duration = take_number_back(text, millisecond).value_or(0);
    // A major collection of ZGC may collect its young generation twice, and any may try to end its marking again.
    line.opens_a_collection = (unified.generation == 0 || unified.generation == 'y') && opens_a_collection(text);
    const bool may_come_again = unified.generation == 'Y' || text.starts_with("Pause Mark End");
    line.is_unique = !may_come_again || line.duration > longer_than_a_moment;
  } else if (text.starts_with("User=")) {
    line.kind = LineKind::cpu_times;
  } else if (contains(text.substr(0, 20), " Collection (") && contains(text, "->")) {
    line.kind = LineKind::cycle;
    line.is_unique = true;
  }
}

void describe_legacy(logs::Line& line) {
  const std::string_view text = line.text;
  line.message = 0;
  line.names_the_build = legacy::is_banner(text);
  if (line.names_the_build) line.kind = LineKind::banner;
  if (legacy::opens_a_rotated_file(text)) line.kind = LineKind::file_header;
  const std::size_t start = std::min({text.find('['), text.find(stopped_line), text.find("Application time")});
  if (start == nowhere || line.kind != LineKind::other) return;
  std::string_view before = text.substr(0, start);
  const auto [stamp, gc_id] = take_legacy_stamp(before);
  set_place(line, stamp, gc_id);
  if (stamp) line.message = static_cast<std::uint32_t>(before.size());
  std::string_view record = text.substr(start);
  std::optional<std::int64_t> length;
  if (record.starts_with(stopped_line)) {
    line.kind = LineKind::safepoint;
    length = number_after(record, "stopped: ", second);
  } else if (take(record, "[") && legacy::is_pause(record.substr(0, record.find_first_of("[]"))) &&
             (stamp || contains(record, " secs]"))) {
    line.kind = LineKind::pause;
    record = record.substr(0, record.find(" secs]"));
    length = take_number_back(record, second);
  } else if (stamp) {
    line.kind = LineKind::message;
  }
  line.is_unique = stamp && length > longer_than_a_moment;
}

/// Finds the time, id and kind of a line in a unified or a legacy log.
class Describer final : public logs::LineDescriber {
 public:
  logs::Line describe(std::string_view text) override {
    const UnifiedLine unified = parse_unified(text, memo_);
    logs::Line line{{.message = static_cast<std::uint32_t>(text.size() - unified.message_size)}, text};
    const bool is_quotation = !unified.before.empty() && unified.shape == 0;
    if (is_unmistakable(unified) && !is_quotation) {
      describe_unified(unified, line);
      if (unified.writer != writer_decorators_ || (writer.empty() && !unified.writer.empty())) {
        writer_decorators_ = unified.writer;
        writer = writer_of(unified).name;
      }
    } else if (!unified.stamp) {
      describe_legacy(line);
    }
    follows_a_row_ = line.kind == LineKind::row;
    return line;
  }

  bool is_another_row(std::string_view text) const override {
    return follows_a_row_ && memo_.has_start_of(text) && is_row(text.substr(memo_.start.size()));
  }

  std::string possible_writer(std::string_view text) override {
    constexpr std::size_t longest_prefix = 400;
    const UnifiedLine unified = parse_unified(text, memo_);
    std::string names{writer_of(unified).number};
    std::string_view prefix = is_unmistakable(unified) ? unified.before : text.substr(0, describe(text).message);
    prefix = prefix.substr(0, longest_prefix);
    // Times and counters change from line to line, and names do not.
    for (auto word = core::take_word(prefix); !word.empty(); word = core::take_word(prefix)) {
      const bool is_time = std::ranges::count(word, ':') >= 2 && std::ranges::count_if(word, is_letter) <= 2;
      if (!is_time && std::ranges::any_of(word, is_letter)) names.append(names.empty() ? "" : " ").append(word);
    }
    return names;
  }

 private:
  LastLineStart memo_;
  bool follows_a_row_ = false;
  std::string writer_decorators_;  ///< Those that `writer` was taken from.
};

class Parser final : public logs::RunParser {
 public:
  Parser(model::RunSinks& sinks, model::Names& names) : sink_{sinks.begin_run()}, run_{*sink_, names, facts} {}

  bool add(const logs::Line& line, std::string_view file) override {
    run_.place = {file, line.number};
    run_.has_scrambled_rows = has_scrambled_rows;
    const std::size_t noted = run_.lines_noted;
    UnifiedLine unified = parse_unified(line.text, memo_);
    if (histograms_.add(unified.is_surely_unified() ? unified.text : line.text)) return false;
    if (line.kind != LineKind::row && contains(line.text, "Class Histogram"))
      histograms_.expect_garbage(contains(line.text, "(before full gc)"));
    if (!unified_.add(unified) && !unified.is_surely_unified()) legacy_.add(line.text);
    return run_.lines_noted > noted;
  }

  void note_seam(std::int64_t next_id, std::string_view file) override { run_.note_seam(next_id, file); }

  void finish() override {
    unified_.finish();
    legacy_.finish();
    facts.histograms = histograms_.finish();
    run_.finish();
  }

 private:
  std::unique_ptr<model::EventSink> sink_;
  LastLineStart memo_;
  LogRun run_;
  UnifiedParser unified_{run_};
  LegacyParser legacy_{run_};
  histogram::Lines histograms_;
};

}  // namespace

constexpr logs::Syntax syntax = logs::Syntax::of<Describer, Parser>();

}  // namespace gcmeter::sources::hotspot_log
