#include "sources/text/lines.hpp"

#include "model/result.hpp"
#include "sources/text/escapes.hpp"
#include "sources/text/gc_text.hpp"

namespace gcmeter::sources {
namespace {

void check_length(std::size_t length) {
  if (length > longest_line) throw InputError{"it has a line longer than {} MiB, the limit", longest_line >> 20U};
}

/// In a tag of XML, an entity such as &lt; is the writer's own.
bool is_a_tag(std::string_view line) {
  skip_spaces(line);
  return line.starts_with('<') && line.ends_with('>') && !line.starts_with("<br");
}

}  // namespace

void LineCleaner::clean(TextLine& line, bool may_be_escaped) {
  std::string_view& text = line.text;
  if (may_be_escaped) text = unstyled_ = unstyled(text);
  const Unwrapped found = without_prefixes(text);
  text = found.text;
  if (line.labels.origin.empty()) line.labels.origin = found.labels.origin;
  if (!found.labels.file.empty()) line.labels.file = found.labels.file;
  if (found.is_continued || !pieces_.empty()) {
    check_length(pieces_.append(text).size());
    text = found.is_continued ? std::string_view{} : joined_ = std::exchange(pieces_, {});
  }
  if (starts_json(text) || is_a_tag(trim_end(text)))
    may_be_escaped = false;
  else if (!starts_as_a_jvm_writes(text))
    text = without_quotes(text);
  if (may_be_escaped) text = unescaped_ = unescaped(text);
  if (!line.is_cut) text = trim_end(text);
}

std::string_view Lines::peek(std::size_t size) {
  if (unread_.size() >= size) return unread_;
  const std::size_t known = unread_.size();
  unread_ = stream_.peek(size);
  if (unread_.size() > known) unread_may_be_escaped_ = may_be_escaped(unread_);
  return unread_;
}

bool Lines::read_raw() {
  constexpr std::size_t head_size = 65536;
  if (line_.number == 0 && !contains(peek(head_size), "\n") && contains(unread_, "\r")) line_end_ = '\r';
  for (std::size_t searched = 0;;) {
    // A log that was truncated while the JVM wrote it starts with a hole.
    if (unread_.starts_with('\0')) skip(std::min(unread_.find_first_not_of('\0'), unread_.size()));
    if (const std::size_t end = unread_.find(line_end_, searched); end != nowhere) {
      line_.text = unread_.substr(0, end);
      skip(end + 1);
      return true;
    }
    searched = unread_.size();
    check_length(searched);
    if (peek(searched + 1).size() > searched) continue;
    line_.text = unread_;
    skip(searched);
    return line_.is_cut = searched > 0;
  }
}

const TextLine* Lines::next() {
  if (!read_raw()) return nullptr;
  ++line_.number;
  line_.labels = heading();
  const bool is_plain = (!unread_may_be_escaped_ && starts_as_a_jvm_writes(line_.text)) || is_a_tag(line_.text);
  if (is_plain && !line_.is_cut && !cleaner_.awaits_a_piece()) {
    line_.text = trim_end(line_.text);
  } else if (const auto found = heading_in(line_.text)) {
    if (!found->origin.empty()) heading_origin_ = found->origin;
    heading_file_ = found->file;
    line_.text = {};
  } else {
    cleaner_.clean(line_, unread_may_be_escaped_);
  }
  return &line_;
}

}  // namespace gcmeter::sources
