#include "sources/hotspot_log/decorators.hpp"

#include <algorithm>

#include "core/date.hpp"
#include "core/parse.hpp"
#include "sources/text/scan.hpp"

namespace gcmeter::sources::hotspot_log {
namespace {

enum Shape : std::uint8_t { date = 1, uptime = 2, nanos = 4, number = 8, word = 16 };

constexpr int most_decorators = 12;
/// An uptime is less than this, and milliseconds since 1970 are more.
constexpr std::int64_t year_2001_ms = 1'000'000'000'000;

/// False if it is not a time or an id.
bool add_number(std::string_view token, UnifiedLine& line, std::optional<std::int64_t>& in_nanos) {
  if (token.size() > 19 && token[4] == '-') {
    line.shape |= date;
    line.stamp.epoch = core::parse_date(token);
    return line.stamp.epoch.has_value();
  }
  if (is_digit(token.back())) {
    line.shape |= number;
    return true;
  }
  if (take_back(token, "ns")) {
    line.shape |= nanos;
    // Of timenanos and uptimenanos, the latter comes last. Alone, either serves as an uptime.
    in_nanos = take_number(token);
  } else if (take_back(token, "ms")) {
    line.shape |= uptime;
    const std::int64_t ms = take_number(token).value_or(-1);
    if (ms < 0 || ms > 4 * year_2001_ms) return false;
    (ms >= year_2001_ms ? line.stamp.epoch : line.stamp.uptime) = ms * millisecond;
  } else if (take_back(token, "s")) {
    line.shape |= uptime;
    line.stamp.uptime = take_number(token, second);
  }
  return token.empty();
}

bool is_level(std::string_view token) {
  return token == "info" || token == "debug" || token == "trace" || token == "warning" || token == "error";
}

void add_to_writer(std::string_view token, UnifiedLine& line) {
  line.writer = {line.writer.empty() ? token.begin() : line.writer.begin(), token.end()};
}

/// False if it is no decorator.
bool add_word(std::string_view token, bool is_last, UnifiedLine& line) {
  line.shape |= word;
  if (is_level(token)) {
    line.has_level = true;
  } else if (is_last && (line.has_level || token.starts_with("gc,") || token == "gc" ||
                         token.starts_with("safepoint") || token == "cpu")) {
    line.tags = token;
  } else if (contains(token, " ")) {
    return false;
  } else if (!line.has_level && !contains(token, ",")) {
    add_to_writer(token, line);
  }
  return true;
}

/// Leaves `text` alone unless it starts with decorators.
bool take_decorators(std::string_view& text, UnifiedLine& line) {
  std::string_view rest = text;
  std::optional<std::int64_t> in_nanos;
  for (int count = 0; rest.starts_with('['); ++count) {
    if (take(rest, "[info]")) {
      line.shape |= word;
      line.has_level = true;
      continue;
    }
    const std::size_t end = rest.substr(0, 256).find(']');
    const std::string_view token = trim_end(rest.substr(1, end - 1));
    if (end == nowhere || token.empty() || count >= most_decorators) return false;
    rest.remove_prefix(end + 1);
    if (!is_digit(token.front()) || !add_number(token, line, in_nanos)) {
      if (!add_word(token, !rest.starts_with('['), line)) return false;
    } else if ((line.shape & (word | number)) != 0 && is_digit(token.back())) {
      add_to_writer(token, line);
    }
  }
  if (line.shape == 0 || !(rest.empty() || take(rest, " "))) return false;
  auto& up = line.stamp.uptime;
  if (in_nanos && (!up || std::abs(*in_nanos - *up) < 2 * millisecond)) up = in_nanos;
  text = rest;
  return true;
}

std::optional<std::int64_t> take_gc_id(std::string_view& text) {
  std::string_view rest = text;
  const auto id = take(rest, "GC(") ? take_number(rest) : std::nullopt;
  if (!id || !take(rest, ")")) return std::nullopt;
  take(rest, " ");
  text = rest;
  return id;
}

UnifiedLine parse_from_start(std::string_view text, LastLineStart& memo) {
  UnifiedLine line;
  if (memo.has_start_of(text)) {
    line = memo.line;
    line.tags = trim_end(text.substr(memo.tags_begin, memo.tags_end - memo.tags_begin));
    line.message_size = text.size() - memo.tags_end - 2;
    text.remove_prefix(memo.start.size());
  } else {
    const std::string_view whole = text;
    if (!take_decorators(text, line)) line = {};
    line.message_size = text.size();
    line.gc_id = take_gc_id(text);
    memo.start.clear();
    if (line.gc_id && !line.tags.empty() && !text.empty()) {
      memo.start = whole.substr(0, whole.size() - text.size());
      memo.tags_begin = static_cast<std::size_t>(line.tags.data() - whole.data());
      memo.tags_end = whole.size() - line.message_size - 2;
      memo.line = line;
      if (!line.writer.empty())
        memo.line.writer = std::string_view{memo.start}.substr(
            static_cast<std::size_t>(line.writer.data() - whole.data()), line.writer.size());
    }
  }
  if (text.size() > 2 && text[1] == ':' && text[2] == ' ' && (text[0] == 'y' || text[0] == 'Y' || text[0] == 'O')) {
    line.generation = text[0];
    text.remove_prefix(3);
  }
  line.indent = skip_spaces(text);
  line.text = text;
  return line;
}

/// Where the decorators that end just before `end` begin.
std::size_t start_of_decorators(std::string_view text, std::size_t end) {
  std::string_view before = text.substr(0, end);
  if (!take_back(before, " ")) return end;
  for (int count = 0; count < most_decorators && before.ends_with(']') && contains(before, "["); ++count) {
    end = before.rfind('[');
    before = text.substr(0, end);
  }
  return end;
}

}  // namespace

Writer writer_of(const UnifiedLine& line) {
  constexpr std::size_t longest_id = 10;
  constexpr std::string_view between = "][ ";
  std::string_view rest = line.writer;
  Writer writer;
  std::string_view token = core::take_word(rest, between);
  if (token.size() > longest_id || !std::ranges::all_of(token, is_digit))
    writer.name = std::exchange(token, core::take_word(rest, between));
  if (core::take_word(rest, between).empty()) {
    writer.number = token;
  } else {
    writer.name.append(writer.name.empty() ? "" : " ").append(token);
  }
  return writer;
}

UnifiedLine parse_unified(std::string_view line, LastLineStart& memo) {
  UnifiedLine parsed = parse_from_start(line, memo);
  // A log that was cut in mid-line may have had another appended.
  const bool has_more = parsed.text.size() > 8 && parsed.text.find(']') != nowhere;
  if (parsed.is_surely_unified() && !has_more) return parsed;
  for (const std::string_view mark : {"GC(", "Safepoint \"", "Using ", "Total time for which", "][gc"}) {
    std::size_t found = parsed.text.find(mark, 1);
    if (found != nowhere && mark[0] == ']') {
      found = parsed.text.find("] ", found + 1);
      if (found != nowhere) found += 2;
    }
    if (found == nowhere) continue;
    const std::size_t at = line.size() - parsed.text.size() + found;
    const std::size_t start = start_of_decorators(line, at);
    UnifiedLine later = parse_from_start(line.substr(start), memo);
    later.before = line.substr(0, start);
    if (later.is_surely_unified() || later.stamp) return later;
  }
  return parsed;
}

}  // namespace gcmeter::sources::hotspot_log
