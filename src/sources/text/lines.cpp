#include "sources/text/lines.hpp"

#include "model/result.hpp"
#include "sources/text/escapes.hpp"
#include "sources/text/gc_text.hpp"
#include "sources/text/prefixes.hpp"

namespace gcmeter::sources {
namespace {

/// A shorter record of JSON is seen whole before any of it is used, so that one which is broken can be read as text.
constexpr std::size_t json_lookahead = 32768;
/// Docker ends each whole line, and splits those of more than 16 KiB.
constexpr std::size_t shortest_piece = 16000;

void check_length(std::size_t length) {
  if (length > longest_line) throw InputError{"it has a line longer than {} MiB, the limit", longest_line >> 20U};
}

}  // namespace

Lines::Lines(input::Stream& stream, From from, Content content) : stream_{stream}, content_{content} {
  fill(CsvExport::head_size);
  const std::string_view head = unread_.substr(0, CsvExport::head_size);
  if (!contains(head, "\n") && contains(head, "\r")) line_end_ = '\r';
  if (from == From::middle) return;
  const std::size_t margin = std::min(head.find_first_not_of(" \t\r\n"), head.size());
  if (starts_json(head.substr(margin))) {
    consume(margin);
    return;
  }
  csv_ = CsvExport::detect(head, [this](std::string_view text, Labels labels) {
    ++read_;
    add_record(text, labels, 1);
  });
}

bool Lines::is_a_tag(std::string_view line) const {
  if (content_ != Content::xml) return false;
  while (line.starts_with(' ')) line.remove_prefix(1);
  return line.starts_with('<');
}

bool Lines::fill(std::size_t size) {
  if (unread_.size() >= size) return true;
  const std::size_t known = unread_.size();
  unread_ = stream_.peek(size);
  if (unread_.size() > known) unread_may_be_escaped_ = may_be_escaped(unread_);
  return unread_.size() >= size;
}

void Lines::consume(std::size_t size) {
  stream_.skip(size);
  unread_.remove_prefix(size);
}

std::optional<std::string_view> Lines::next_raw() {
  for (std::size_t searched = 0;;) {
    // A log that was truncated while the JVM wrote it starts with a hole.
    if (unread_.starts_with('\0')) consume(std::min(unread_.find_first_not_of('\0'), unread_.size()));
    if (const std::size_t end = unread_.find(line_end_, searched); end != nowhere) {
      const std::string_view line = unread_.substr(0, end);
      consume(end + 1);
      return line;
    }
    searched = unread_.size();
    check_length(searched);
    if (fill(searched + 1)) continue;
    if (unread_.empty()) return std::nullopt;
    cut_ = true;
    stream_.skip(unread_.size());
    return std::exchange(unread_, {});
  }
}

JsonExport& Lines::json_at(std::size_t depth) {
  if (!json_.at(depth)) {
    json_.at(depth) = std::make_unique<JsonExport>([this, depth](std::string_view text, Labels labels) {
      if (depth == 0) ++read_;
      const Labels outer = wrapping_labels_.at(depth);
      if (outer.origin.empty() && outer.file.empty()) return add_record(text, labels, depth + 1);
      const std::string origin =
          fmt::format("{}{}{}", outer.origin, outer.origin.empty() || labels.origin.empty() ? "" : " ", labels.origin);
      add_record(text, {origin, labels.file.empty() ? outer.file : labels.file}, depth + 1);
    });
  }
  return *json_.at(depth);
}

bool Lines::read_json() {
  using enum JsonExport::State;
  const bool is_inside = json_[0] && json_[0]->state() == inside_a_value;
  if (!is_inside && (unread_[0] != '{' && (unread_[0] != '[' || (unread_.size() > 1 && is_digit(unread_[1])))))
    return false;
  fill(json_lookahead);
  if (!is_inside && !starts_json(unread_)) return false;
  JsonExport& json = json_at(0);
  wrapping_labels_[0] = {heading_origin_, heading_file_};
  const std::size_t used = json.read(unread_);
  // The parser reads on through the white space after a value, and what broke it may be a line of the log.
  const std::size_t line_start = unread_.substr(0, used).rfind(line_end_) + 1;
  const bool ends_in_space = unread_.substr(line_start, used - line_start).find_first_not_of(" \t") == nowhere;
  if (json.state() != broken) {
    consume(json.state() == between_values && ends_in_space && line_start > 0 ? line_start : used);
    return true;
  }
  if (json.has_given_a_log() && !*stream_.damage) *stream_.damage = "its JSON breaks off";
  if (!is_inside && !json.has_given_a_log()) return false;
  consume(line_start > 0 ? line_start : used);
  return is_inside || used > 0;
}

void Lines::read_csv() {
  if (fill(1)) {
    csv_->read(unread_);
    return consume(unread_.size());
  }
  if (!csv_->finish() && !*stream_.damage) *stream_.damage = "it ends inside quotes";
  csv_.reset();
}

std::string_view Lines::clean(std::string_view line, Labels& labels, bool may_be_escaped, std::size_t depth) {
  if (may_be_escaped) line = plain_.at(depth) = unstyled(line);
  const Unwrapped found = without_prefixes(line);
  line = found.text;
  if (labels.origin.empty()) labels.origin = found.labels.origin;
  if (!found.labels.file.empty()) labels.file = found.labels.file;
  if (found.is_continued || !pieces_.empty()) {
    check_length(pieces_.append(line).size());
    if (found.is_continued) return {};
    line = joined_.at(depth) = std::exchange(pieces_, {});
  }
  if (line.size() < 2 || line[0] != '[' || !is_digit(line[1])) {
    if (const std::size_t inner = std::max<std::size_t>(depth, 1); inner < deepest_wrapping && starts_json(line)) {
      JsonExport& json = json_at(inner);
      wrapping_labels_.at(inner) = labels;
      json.read(line);
      if (json.state() == JsonExport::State::between_values) return {};
      json.abandon();
    }
    line = without_quotes(line);
  }
  if (may_be_escaped && !is_a_tag(line)) line = unescaped_ = unescaped(line);
  return cut_ && depth == 0 ? line : trim_end(line);
}

void Lines::add_record(std::string_view text, Labels labels, std::size_t depth) {
  if (text.size() >= shortest_piece && !contains(text, "\n") && text.size() % 1024 == 0) {
    check_length(pieces_.append(text).size());
    return;
  }
  const bool is_escaped = may_be_escaped(text);
  for (bool is_first = true; !text.empty();) {
    const std::string_view raw = text.substr(0, text.find('\n'));
    text.remove_prefix(std::min(text.size(), raw.size() + 1));
    Labels own = labels;
    const std::string_view line = clean(raw, own, is_escaped, depth);
    if (line.empty()) continue;
    ready_.push_back(
        {ready_text_.size(), line.size(), own.origin.size(), own.file.size(), read_, !std::exchange(is_first, false)});
    ready_text_.append(line).append(own.origin).append(own.file);
  }
}

std::string_view Lines::next_ready() {
  const Ready& line = ready_[next_ready_++];
  const std::string_view text = std::string_view{ready_text_}.substr(line.offset);
  labels_ = {text.substr(line.size, line.origin_size), text.substr(line.size + line.origin_size, line.file_size)};
  number_ = line.number;
  continues_a_record_ = line.continues_a_record;
  cut_ = false;
  return text.substr(0, line.size);
}

std::optional<std::string_view> Lines::at_the_end() {
  if (json_[0] && json_[0]->state() == JsonExport::State::inside_a_value && json_[0]->has_given_a_log())
    *stream_.damage = stream_.damage->value_or("its JSON breaks off");
  if (pieces_.empty()) return std::nullopt;
  return joined_[0] = std::exchange(pieces_, {});
}

std::optional<std::string_view> Lines::next() {
  while (next_ready_ == ready_.size()) {
    if (next_ready_ > 0) {
      ready_.clear();
      ready_text_.clear();
      next_ready_ = 0;
    }
    if (csv_) {
      read_csv();
      continue;
    }
    const bool is_inside_json = json_[0] && json_[0]->state() == JsonExport::State::inside_a_value;
    if ((is_inside_json || !starts_as_a_jvm_writes(unread_)) && fill(1) && read_json()) continue;
    const auto raw = next_raw();
    if (!raw) return at_the_end();
    number_ = ++read_;
    const bool is_plain =
        !cut_ && pieces_.empty() && ((!unread_may_be_escaped_ && starts_as_a_jvm_writes(*raw)) || is_a_tag(*raw));
    if (const auto heading = is_plain ? std::nullopt : heading_in(*raw)) {
      if (!heading->origin.empty()) heading_origin_ = heading->origin;
      heading_file_ = heading->file;
      continue;
    }
    labels_ = {heading_origin_, heading_file_};
    continues_a_record_ = false;
    if (is_plain) return trim_end(*raw);
    if (const std::string_view line = clean(*raw, labels_, unread_may_be_escaped_, 0); !line.empty()) return line;
  }
  return next_ready();
}

}  // namespace gcmeter::sources
