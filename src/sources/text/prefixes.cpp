#include "sources/text/prefixes.hpp"

#include <algorithm>

#include "sources/text/gc_text.hpp"

namespace gcmeter::sources {
namespace {

/// Prefixes are shorter than this.
constexpr std::size_t prefix_room = 200;

/// 2026-01-31T12:00:00.123456789Z, from `docker logs -t` and CRI. A JVM's own date stamp is followed by a colon.
bool take_runtime_stamp(std::string_view& line) {
  const std::size_t end = line.size() > 20 && line[4] == '-' && line[10] == 'T' ? line.find(' ') : nowhere;
  if (end < 19 || end > 40 || line[end - 1] == ':' || contains(line.substr(0, end), "[")) return false;
  line.remove_prefix(end + 1);
  return true;
}

/// "Jan 31 12:00:00 host java[4711]: ". Returns the host, program and pid.
std::string_view take_journal_prefix(std::string_view& line) {
  const std::string_view head = line.substr(0, prefix_room);
  const std::size_t end = head.find("]:");
  std::string_view before = head.substr(0, end);
  if (end == nowhere || !take_number_back(before, 1) || !take_back(before, "[") || before.empty()) return {};
  if (contains(before, "GC") || before.back() == ']' || before.back() == ' ') return {};
  line.remove_prefix(end + 2);
  take(line, " ");
  const std::size_t program = before.rfind(' ');
  const std::size_t host = program == nowhere || program == 0 ? nowhere : before.rfind(' ', program - 1);
  const std::size_t first =
      (host != nowhere && contains(before.substr(host, program - host), ":") ? program : host) + 1;
  return head.substr(first, end + 1 - first);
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

/// Heroku's "app[web.1]: ". Returns the dyno.
std::string_view take_dyno_prefix(std::string_view& line) {
  const std::size_t end = line.starts_with("app[") ? line.substr(0, prefix_room).find("]:") : nowhere;
  if (end == nowhere) return {};
  const std::string_view name = line.substr(4, end - 4);
  line.remove_prefix(end + 2);
  take(line, " ");
  return name;
}

/// grep's "logs/gc.log.1:" or "logs/gc.log.1:57:". Returns the file.
std::string_view take_file_prefix(std::string_view& line) {
  if (line.empty() || (!is_letter(line[0]) && line[0] != '.' && line[0] != '/')) return {};
  const std::string_view name = line.substr(0, line.substr(0, prefix_room).find_first_of(": ["));
  std::string_view rest = line.substr(name.size());
  if (!take(rest, ":") || name.find_first_of("./") == nowhere) return {};
  if (const std::size_t end = rest.find_first_not_of("0123456789"); end != nowhere && end > 0 && rest[end] == ':')
    rest.remove_prefix(end + 1);
  if (rest.starts_with(' ') && !rest.starts_with("  ") && !rest.starts_with(" [")) return {};
  line = rest;
  return name;
}

}  // namespace

Unwrapped without_prefixes(std::string_view line) {
  // Jenkins's "[2026-01-31T12:00:00.000Z] ". A JVM never writes the zone so.
  constexpr std::size_t zone = 24;
  if (line.size() > zone + 1 && line[zone] == 'Z' && line[0] == '[' && line.substr(zone).starts_with("Z] "))
    line.remove_prefix(zone + 3);
  if (line.size() < 2 || (line[0] == '[' && is_digit(line[1]))) return {line};
  // Files that were joined end to end each bring their byte-order mark.
  take(line, "\xef\xbb\xbf");
  // A quotation in a mail or a ticket.
  if (line.starts_with('>')) line.remove_prefix(std::min(line.size(), line.find_first_not_of('>') + 1));
  if (line.starts_with('{')) return {line};

  Unwrapped found{.labels = {.file = take_file_prefix(line)}};
  const auto keep = [&found](std::string_view origin) {
    found.labels.origin = origin.empty() ? found.labels.origin : origin;
  };
  keep(take_instance_prefix(line));
  keep(take_column_prefix(line));
  const bool stamped = take_runtime_stamp(line);
  if (stamped && (take(line, "stdout ") || take(line, "stderr "))) {
    found.is_continued = take(line, "P");
    take(line, "F");
    take(line, " ");
  } else if (stamped && (line.starts_with("[APP/") || line.starts_with("app["))) {
    keep(take_instance_prefix(line));
    keep(take_dyno_prefix(line));
  } else if (!line.starts_with(' ') && !line.starts_with("GC(") && !line.starts_with('{')) {
    keep(take_journal_prefix(line));
  }
  found.text = line;
  return found;
}

std::optional<Labels> heading_in(std::string_view line) {
  if (line.empty() || (line[0] != 'C' && line[0] != 'L' && line[0] != '=')) return std::nullopt;
  line = trim_end(line.substr(0, prefix_room));
  // YARN's aggregated logs.
  if (line.starts_with("Container: container_")) return Labels{.origin = line.substr(11, line.find(' ', 11) - 11)};
  if (take(line, "LogType:") && !line.empty()) return Labels{.file = line};
  // kubectl cluster-info dump.
  if (take(line, "==== START logs for ") && take_back(line, " ====")) return Labels{.origin = line};
  // head and tail.
  if (take(line, "==> ") && take_back(line, " <==")) return Labels{.file = line};
  return std::nullopt;
}

std::string_view without_quotes(std::string_view line) {
  for (std::size_t open = line.find('"'); open != nowhere;) {
    std::size_t close = open + 1;
    while (close < line.size() && line[close] != '"') close += line[close] == '\\' ? 2U : 1U;
    if (close >= line.size()) break;
    const std::string_view inside = line.substr(open + 1, close - open - 1);
    const bool is_a_value = open == 0 || line[open - 1] == '=' || trim_end(line.substr(0, open)).ends_with("\":");
    const bool is_a_line = has_gc_text(inside) || (inside.size() > 1 && inside[0] == '[' && is_digit(inside[1]));
    if (is_a_value && (is_a_line || (open == 0 && close + 1 == trim_end(line).size()))) return inside;
    open = line.find('"', close + 1);
  }
  return line;
}

}  // namespace gcmeter::sources
