#include "sources/hotspot_log/line_facts.hpp"

#include <algorithm>

#include "core/parse.hpp"
#include "sources/hotspot_log/legacy_stamp.hpp"
#include "sources/hotspot_log/legacy_titles.hpp"
#include "sources/hotspot_log/unified.hpp"

namespace gcmeter::sources::hotspot_log {
namespace {

std::uint32_t short_hash(std::string_view text) {
  return static_cast<std::uint32_t>(std::hash<std::string_view>{}(text));
}

/// Times and counters change from line to line, and names do not.
void add_names(std::string_view prefix, std::string& names) {
  prefix = prefix.substr(0, 400);
  for (auto word = core::take_word(prefix); !word.empty(); word = core::take_word(prefix)) {
    const bool is_time = std::ranges::count(word, ':') >= 2 && std::ranges::count_if(word, is_letter) <= 2;
    if (!is_time && std::ranges::any_of(word, is_letter)) names.append(names.empty() ? "" : " ").append(word);
  }
}

void describe_unified(const UnifiedLine& line, LineFacts& facts) {
  using enum LineFacts::Kind;
  std::string_view text = line.text;
  facts.kind = of_a_jvm;
  if (line.indent >= 2 || contains(text.substr(0, 24), " regions: ")) {
    facts.kind = line.gc_id ? row : of_a_jvm;
  } else if (text.starts_with("Pause ") && take_back(text, "ms") && line.gc_id) {
    facts.duration = take_number_back(text, millisecond).value_or(0);
    // ZGC has sub-phases that are called so, for each thread.
    if (contains(text, "Worker") || contains(text, "Thread)") || contains(text, "Driver")) return;
    facts.kind = collection;
    facts.opens_a_collection = line.generation == 0 && opens_a_collection(text);
    facts.is_unique = true;
  } else if (contains(text.substr(0, 20), " Collection (") && contains(text, "->")) {
    facts.kind = collection;
    facts.is_unique = true;
  } else if (text.starts_with("User=")) {
    facts.kind = cpu_times;
  } else if (text.starts_with("Safepoint \"")) {
    facts.kind = safepoint;
    facts.duration = number_after(text, "Total: ").value_or(0);
    facts.is_unique = true;
  } else if (text.starts_with(stopped_line)) {
    facts.kind = safepoint;
    facts.duration = number_after(text, "stopped: ", second).value_or(0);
  } else if (!line.gc_id && runtimes::hotspot::collector_announced(text)) {
    facts.kind = announcement;
    facts.is_unique = true;
  }
}

/// Returns the text before its stamp.
std::string_view describe_legacy(std::string_view line, LineFacts& facts) {
  using enum LineFacts::Kind;
  if (legacy::is_banner(line) || legacy::opens_a_rotated_file(line)) {
    facts.kind = legacy::is_banner(line) ? banner : rotation;
    return {};
  }
  const std::size_t start = std::min({line.find('['), line.find(stopped_line), line.find("Application time")});
  if (start == nowhere) return {};
  std::string_view before = line.substr(0, start);
  const auto [stamp, gc_id] = take_legacy_stamp(before);
  std::string_view record = line.substr(start);
  if (record.starts_with(stopped_line)) {
    facts.kind = safepoint;
  } else if (take(record, "[") && legacy::is_pause(record.substr(0, record.find_first_of("[]"))) &&
             (stamp || contains(record, " secs]"))) {
    facts.kind = collection;
    facts.is_unique = stamp && contains(record, " secs]");
  } else if (stamp) {
    facts.kind = of_a_jvm;
  }
  facts.uptime = stamp.uptime.value_or(LineFacts::none);
  facts.epoch = stamp.epoch.value_or(LineFacts::none);
  facts.gc_id = gc_id.value_or(LineFacts::none);
  if (stamp) facts.words = short_hash(line.substr(before.size()));
  return stamp ? before : "";
}

}  // namespace

LineFacts LineSurvey::facts_of(std::string_view line) {
  const UnifiedLine unified = parse_unified(line, memo_);
  LineFacts facts{.shape = static_cast<std::uint8_t>(unified.shape)};
  const std::uint32_t place = static_cast<std::uint32_t>(unified.gc_id.value_or(0)) * 64;
  facts.words = short_hash(unified.text) + place + static_cast<std::uint32_t>(unified.indent) +
                static_cast<std::uint32_t>(unified.generation);
  Writer writer = unified.writer.empty() ? Writer{} : writer_of(unified);
  writer_ = std::move(writer.name);
  hint_ = writer.number;
  const bool is_quotation = !unified.before.empty() && unified.shape == 0;
  if (is_unmistakable(unified) && !is_quotation) {
    facts.uptime = unified.stamp.uptime.value_or(LineFacts::none);
    facts.epoch = unified.stamp.epoch.value_or(LineFacts::none);
    facts.gc_id = unified.gc_id.value_or(LineFacts::none);
    describe_unified(unified, facts);
    add_names(unified.before, hint_);
  } else if (!unified.stamp) {
    add_names(describe_legacy(line, facts), hint_);
  }
  if (!hint_.empty()) facts.hint = short_hash(hint_) | 1U;
  return facts;
}

}  // namespace gcmeter::sources::hotspot_log
