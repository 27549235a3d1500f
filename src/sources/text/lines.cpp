#include "sources/text/lines.hpp"

#include <nlohmann/json.hpp>

#include "model/result.hpp"
#include "sources/text/scan.hpp"

namespace gcmeter::sources {
namespace {

/// Prefixes are shorter than this.
constexpr std::size_t prefix_room = 200;

void check_length(std::size_t length) {
  if (length > longest_line) throw InputError{"it has a line longer than {} MiB, the limit", longest_line >> 20U};
}

/// Without a terminal's colours, or the no-break spaces of text that was copied from a web page.
std::string unstyled(std::string_view line) {
  std::string plain;
  while (!line.empty()) {
    if (take(line, "\x1b[")) {
      line.remove_prefix(std::min(line.size(), line.find_first_not_of("0123456789;")));
      take(line, "m");
    } else if (take(line, "\xc2\xa0")) {
      plain += ' ';
    } else {
      plain += line.front();
      line.remove_prefix(1);
    }
  }
  return plain;
}

/// 2026-01-31T12:00:00.123456789Z, from `docker logs -t` and CRI. A JVM's own date stamp is followed by a colon.
bool take_runtime_stamp(std::string_view& line) {
  const std::size_t end = line.size() > 20 && line[4] == '-' && line[10] == 'T' ? line.find(' ') : nowhere;
  if (end < 19 || end > 40 || line[end - 1] == ':' || contains(line.substr(0, end), "[")) return false;
  line.remove_prefix(end + 1);
  return true;
}

/// "Jan 31 12:00:00 host java[4711]: ". Returns the pid.
std::string_view take_journal_prefix(std::string_view& line) {
  const std::string_view head = line.substr(0, prefix_room);
  const std::size_t end = head.find("]:");
  std::string_view before = head.substr(0, end);
  if (end == nowhere || !take_number_back(before, 1) || !take_back(before, "[") || before.empty()) return {};
  if (contains(before, "GC") || before.back() == ']' || before.back() == ' ') return {};
  line.remove_prefix(end + 2);
  take(line, " ");
  return head.substr(before.size() + 1, end - before.size() - 1);
}

/// Compose's "app-1  | ", or a service wrapper's "INFO   | jvm 1    | 2026/01/31 12:00:00 | ". Returns the container.
std::string_view take_column_prefix(std::string_view& line) {
  const std::string_view name = line.substr(0, std::min(prefix_room, line.find(' ')));
  std::string_view rest = line.substr(name.size());
  skip_spaces(rest);
  if (!take(rest, "|")) return {};
  const bool wrapper = rest.starts_with(" jvm ");
  for (int column = 0; wrapper && column < 2; ++column) rest.remove_prefix(rest.find('|') + 1);
  take(rest, " ");
  line = rest;
  return wrapper ? std::string_view{} : name;
}

/// kubectl's "[pod/app-5d/java] ", or Cloud Foundry's "[APP/PROC/WEB/0] OUT ". Returns the container.
std::string_view take_instance_prefix(std::string_view& line) {
  if (!line.starts_with("[pod/") && !line.starts_with("[APP/")) return {};
  const std::string_view name = line.substr(0, line.find(' '));
  line.remove_prefix(name.size());
  take(line, " ");
  if (!take(line, "OUT ")) take(line, "ERR ");
  return name;
}

}  // namespace

Lines::Lines(input::Stream& stream) : stream_{stream} {
  const std::string_view head = stream.peek(65536);
  if (!contains(head, "\n") && contains(head, "\r")) line_end_ = '\r';
}

std::optional<std::string_view> Lines::next_raw() {
  for (std::size_t searched = 0;;) {
    // A log that was truncated while the JVM wrote it starts with a hole.
    if (unread_.starts_with('\0')) {
      const std::size_t hole = std::min(unread_.find_first_not_of('\0'), unread_.size());
      stream_.skip(hole);
      unread_.remove_prefix(hole);
    }
    if (const std::size_t end = unread_.find(line_end_, searched); end != nowhere) {
      const std::string_view line = unread_.substr(0, end);
      stream_.skip(end + 1);
      unread_.remove_prefix(end + 1);
      ++number_;
      return line;
    }
    searched = unread_.size();
    check_length(searched);
    unread_ = stream_.peek(searched + 1);
    may_be_styled_ = contains(unread_, "\x1b") || contains(unread_, "\xc2");
    if (unread_.size() > searched) continue;
    if (unread_.empty()) return std::nullopt;
    cut_ = true;
    ++number_;
    stream_.skip(unread_.size());
    return std::exchange(unread_, {});
  }
}

std::string_view Lines::unwrap_json(std::string_view line) {
  const auto record = nlohmann::json::parse(line, [](int depth, auto, auto&) { return depth <= 1; }, false);
  for (const char* key : {"log", "message", "MESSAGE", "msg", "textPayload"}) {
    const auto text = record.find(key);
    if (text == record.end() || !text->is_string()) continue;
    unescaped_ = *text;
    line = unescaped_;
    // Docker ends each whole line, and splits those of more than 16 KiB.
    continued_ = !take_back(line, "\n") && line.size() >= 16000;
    break;
  }
  return line;
}

std::string_view Lines::unwrap(std::string_view line) {
  continued_ = false;
  origin_ = {};
  // Jenkins's "[2026-01-31T12:00:00.000Z] ". A JVM never writes the zone so.
  constexpr std::size_t zone = 24;
  if (line.size() > zone + 1 && line[zone] == 'Z' && line[0] == '[' && line.substr(zone).starts_with("Z] "))
    line.remove_prefix(zone + 3);
  if (line.size() < 2 || (line[0] == '[' && is_digit(line[1]))) return line;
  // Files that were joined end to end each bring their byte-order mark.
  take(line, "\xef\xbb\xbf");
  if (line.starts_with("{\"")) return unwrap_json(line);

  const auto keep = [this](std::string_view origin) { origin_ = origin.empty() ? origin_ : origin; };
  keep(take_instance_prefix(line));
  keep(take_column_prefix(line));
  const bool stamped = take_runtime_stamp(line);
  if (stamped && (take(line, "stdout ") || take(line, "stderr "))) {
    continued_ = take(line, "P");
    take(line, "F");
    take(line, " ");
  } else if (stamped && line.starts_with("[APP/")) {
    keep(take_instance_prefix(line));
  } else if (!line.starts_with(' ') && !line.starts_with("GC(")) {
    keep(take_journal_prefix(line));
  }
  return line;
}

std::optional<std::string_view> Lines::next() {
  joined_.clear();
  while (const auto raw = next_raw()) {
    std::string_view line = unwrap(may_be_styled_ ? std::string_view{plain_ = unstyled(*raw)} : *raw);
    if (continued_ || !joined_.empty()) {
      check_length(joined_.append(line).size());
      if (continued_) continue;
      line = joined_;
    }
    if (!cut_) line = trim_end(line);
    if (!line.empty()) return line;
    joined_.clear();
  }
  return joined_.empty() ? std::nullopt : std::optional<std::string_view>{joined_};
}

}  // namespace gcmeter::sources
