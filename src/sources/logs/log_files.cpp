#include "sources/logs/log_files.hpp"

#include <algorithm>
#include <map>

#include "sources/text/exports.hpp"
#include "sources/text/gc_text.hpp"

namespace gcmeter::sources::logs {
namespace {

/// To read a segment that is out of place, its file is read again from the start.
constexpr std::ptrdiff_t most_out_of_place = 16;

std::string with_space(std::string_view first, std::string_view then) {
  return fmt::format("{}{}{}", first, first.empty() || then.empty() ? "" : " ", then);
}

Line described(LineDescriber* describer, const TextLine& text) {
  Line line = describer ? describer->describe(text.text) : Line{{}, text.text};
  line.number = static_cast<std::uint32_t>(text.number);
  line.is_cut = text.is_cut;
  return line;
}

/// Gives each distinct name the next number.
class Numbering {
 public:
  std::int64_t number_of(const std::string& name) {
    const auto [entry, is_new] = numbers_.try_emplace(name, std::ssize(names));
    if (is_new) names.push_back(name);
    return entry->second;
  }

  std::vector<std::string> names;

 private:
  std::map<std::string, std::int64_t> numbers_;
};

}  // namespace

LogFiles::LogFiles(std::span<const input::Input> files, LineDescriber& describer,
                   std::span<const std::string> stream_fields)
    : inputs{files}, damage(files.size()), describer_{describer} {
  for (std::size_t file = 0; file < inputs.size(); ++file) {
    input::naming_errors(inputs[file].name, [&] {
      if (!add_in_place(file)) add_stored(file, stream_fields);
    });
  }
}

bool LogFiles::add_in_place(std::size_t file) {
  OpenFile open{file, inputs[file].open()};
  if (is_export(*open.bytes)) return false;
  describer_.writer.clear();
  Cutter cutter{1};
  Direction direction;
  std::optional<std::array<std::string, 3>> labels;
  while (const TextLine* text = open.lines.next()) {
    if (text->labels.origin.empty() && text->labels.file.empty() && describer_.is_another_row(text->text)) continue;
    if (starts_json(text->text) && has_gc_text(text->text)) return false;
    const Line line = described(&describer_, *text);
    if (line.kind == LineKind::other) continue;
    if (!labels) labels = {std::string{text->labels.origin}, describer_.writer, std::string{text->labels.file}};
    const auto& [origin, writer, file_label] = *labels;
    if (origin != text->labels.origin || writer != describer_.writer || file_label != text->labels.file) return false;
    direction.add(line);
    if (cutter.add(line, line.number) && cutter.has_too_many()) return false;
  }
  std::vector<Segment> stream = cutter.finish(open.lines.count() + 1);
  std::ptrdiff_t out_of_place = 0;
  for (std::size_t i = 1; i < stream.size(); ++i)
    out_of_place += !stream[i].is_announced || stream[i].first.epoch < stream[i - 1].last.epoch ? 1 : 0;
  if (!direction.is_as_written() || disorder_of(stream).overlaps > 0 || out_of_place > most_out_of_place) return false;
  keep(std::move(stream), file, labels ? with_space((*labels)[0], (*labels)[1]) : "");
  input::warn_of_damage(inputs[file].name, *open.bytes->damage, damage[file]);
  return true;
}

void LogFiles::add_stored(std::size_t file, std::span<const std::string> stream_fields) {
  const auto bytes = inputs[file].open();
  describer_.writer.clear();
  Numbering streams;
  // While all lines have the same labels, they need no sorting.
  Sorter<LineFacts> later_streams;
  ByteRange first_stream{.from = store_.end()};
  std::string labels;
  for_each_line(*bytes, stream_fields, [&](const TextLine& text) {
    const Line line = described(&describer_, text);
    labels.assign(text.labels.file).append(1, '\0').append(text.labels.origin);
    if (!describer_.writer.empty()) labels.append(text.labels.origin.empty() ? "" : " ").append(describer_.writer);
    const std::int64_t stream = streams.number_of(labels);
    if (streams.names.size() > most_segments)
      throw InputError{"more than {} streams of pods, hosts or files, the limit", most_segments};
    stream == 0 ? store_.append(line, line.text) : later_streams.add({stream}, line, line.text);
  });
  input::warn_of_damage(inputs[file].name, *bytes->damage, damage[file]);
  first_stream.to = store_.end();
  SortedParts parts = later_streams.append_to(store_);
  if (!streams.names.empty()) parts[0] = first_stream;
  for (const auto& [stream, lines] : parts) {
    const std::string& name = streams.names[static_cast<std::size_t>(stream)];
    add_stream(file, lines, name.substr(name.find('\0') + 1));
  }
}

void LogFiles::add_stream(std::size_t file, ByteRange lines, const std::string& origin) {
  const OrderedLines ordered = oldest_first(store_, lines);
  std::vector<Segment> stream = cut(ordered);
  const Disorder disorder = disorder_of(stream);
  std::vector<Segment> parted;
  if (disorder.overlaps > 0) parted = cut_by_possible_writer(ordered.range);
  if (disorder.overlaps > 0 && parted.empty()) parted = cut_by_start_and_time(ordered.range);
  // Sorting folds a part that was appended again into a segment that has only some lines twice, and there a row that
  // the JVM wrote twice would pass for a copy. Left apart, the two are merged as overlapping files are.
  const auto has_copies = [](const Segment& segment) { return segment.copies() > 1; };
  if (!disorder.is_mixed && parted.size() == 1 && has_copies(parted[0]) && std::ranges::none_of(stream, has_copies))
    parted.clear();
  if (!parted.empty()) {
    stream = std::move(parted);
  } else if (disorder.is_mixed) {
    stream.resize(1);
    stream.front().to = ordered.range.to;
    stream.front().has_several_writers = true;
  }
  for (Segment& segment : stream) segment.has_scrambled_rows |= ordered.has_scrambled_rows;
  keep(std::move(stream), file, origin);
}

std::vector<Segment> LogFiles::cut(OrderedLines lines) {
  Cutter cutter{lines.range.from};
  Line line;
  auto reader = store_.read(lines.range);
  for (std::uint64_t at = reader.position(); reader.next(line, line.text); at = reader.position()) cutter.add(line, at);
  std::vector<Segment> stream = cutter.finish(lines.range.to);
  for (Segment& segment : stream) {
    segment.is_stored = true;
    segment.has_scrambled_rows = lines.has_scrambled_rows;
  }
  return stream;
}

std::vector<Segment> LogFiles::cut_sorted(ByteRange lines, const KeyOf& key_of, const std::vector<std::string>& names) {
  std::vector<Segment> all;
  for (const auto& [number, range] : sorted(store_, lines, key_of)) {
    std::vector<Segment> part = cut(oldest_first(store_, range));
    if (disorder_of(part).is_mixed || all.size() + part.size() > most_segments) return {};
    for (Segment& segment : part) {
      if (!names.empty()) segment.origin = names[static_cast<std::size_t>(number)];
      all.push_back(std::move(segment));
    }
  }
  return all;
}

std::vector<Segment> LogFiles::cut_by_possible_writer(ByteRange lines) {
  Numbering writers;
  std::size_t named_lines = 0;
  const auto key_of = [&](const Line& line) -> std::optional<SortKey> {
    const std::string name = line.kind == LineKind::other ? "" : describer_.possible_writer(line.text);
    if (name.empty() || writers.names.size() > most_segments) return std::nullopt;
    ++named_lines;
    return SortKey{writers.number_of(name)};
  };
  std::vector<Segment> parted = cut_sorted(lines, key_of, writers.names);
  // A thread's id gives parts that have only a share of each collection, and a serial number parts of one line.
  const auto is_a_thread = [](const Segment& segment) { return segment.has_ids() && segment.collections == 0; };
  const std::size_t count = writers.names.size();
  if (count < 2 || count > std::min(most_segments, named_lines / 2) || std::ranges::any_of(parted, is_a_thread))
    return {};
  return parted;
}

std::vector<Segment> LogFiles::cut_by_start_and_time(ByteRange lines) {
  std::map<std::int64_t, std::int64_t> jvms;  // Their numbers, by their starts.
  bool is_dated = true;
  const auto key_of = [&](const Line& line) -> std::optional<SortKey> {
    if (!line.time || jvms.size() > most_segments) return std::nullopt;
    is_dated &= line.time.epoch != none;
    // A thread may be held up between reading the two clocks. Announcements part even JVMs that started together.
    const std::int64_t error = (line.kind == LineKind::announcement ? 2 : 250) * millisecond;
    const std::int64_t own = line.time.jvm_start().value_or(0);
    const auto distance = [own](const auto& jvm) { return std::abs(jvm.first - own); };
    const auto last = jvms.upper_bound(own + error);
    auto jvm = std::ranges::min_element(jvms.lower_bound(own - error), last, {}, distance);
    if (jvm == last) jvm = jvms.emplace(own, jvms.size()).first;
    return SortKey{jvm->second, line.time.uptime != none ? line.time.uptime : line.time.epoch};
  };
  std::vector<Segment> parted = cut_sorted(lines, key_of);
  // Uptimes alone would sort the lines of several JVMs into one run, so the ids must prove that there is only one.
  const bool is_one_run = parted.size() == 1 && parted.front().has_ids() && !parted.front().skips_ids;
  return !jvms.empty() && jvms.size() <= most_segments && (is_dated || is_one_run) ? parted : std::vector<Segment>{};
}

void LogFiles::keep(std::vector<Segment> stream, std::size_t file, const std::string& origin) {
  ++streams_;
  for (Segment& segment : stream) {
    segment.file = file;
    segment.stream = streams_;
    segment.origin = with_space(origin, segment.origin);
    segments.push_back(std::move(segment));
  }
  if (segments.size() > most_segments)
    throw InputError{"the logs have more than {} runs or parts that are out of order, the limit", most_segments};
}

LogFiles::Reader::Reader(LogFiles& files, const Segment& segment) : files_{files}, segment_{segment} {
  if (segment.is_stored) {
    stored_ = files.store_.read({segment.from, segment.to});
    return;
  }
  in_place_ = std::move(files.last_read_);
  if (!in_place_ || in_place_->file != segment.file || in_place_->lines.count() >= segment.from)
    in_place_ = std::make_unique<OpenFile>(segment.file, files.inputs[segment.file].open());
}

bool LogFiles::Reader::next(bool wants_facts) {
  if (stored_) return stored_->next(line, line.text);
  while (const TextLine* text = in_place_->lines.count() + 1 < segment_.to ? in_place_->lines.next() : nullptr) {
    if (text->text.empty() || text->number < segment_.from) continue;
    line = described(wants_facts ? &files_.describer_ : nullptr, *text);
    return true;
  }
  files_.last_read_ = std::move(in_place_);
  return false;
}

bool LogFiles::Reader::is_near_the_end() const {
  constexpr std::uint64_t lines = 2048;
  constexpr std::uint64_t bytes_of_a_line = 256;
  return stored_ ? stored_->position() + (lines * bytes_of_a_line) > segment_.to
                 : in_place_->lines.count() + lines > segment_.to;
}

}  // namespace gcmeter::sources::logs
