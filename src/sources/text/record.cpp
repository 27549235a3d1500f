#include "sources/text/record.hpp"

#include <algorithm>
#include <array>

#include "core/parse.hpp"
#include "sources/text/gc_text.hpp"

namespace gcmeter::sources {
namespace {

constexpr std::size_t most_kinds = 4096;
constexpr std::size_t longest_label = 300;

constexpr auto origin_words = std::to_array<std::string_view>(
    {"pod",      "podname",    "container", "containerid", "containername", "host",      "hostname",
     "instance", "instanceid", "stream",    "logstream",   "pid",           "procid",    "task",
     "dyno",     "node",       "service",   "app",         "application",   "namespace", "cluster",
     "replica",  "job",        "machine",   "server",      "computer",      "executor",  "unit"});
constexpr auto file_words = std::to_array<std::string_view>({"file", "filename", "filepath", "path", "source"});
/// Of a field that changes within one JVM's log, whatever else its name says.
constexpr auto changing_words = std::to_array<std::string_view>(
    {"level",    "severity", "status", "time",    "timestamp", "date",    "uptime", "offset",     "seq",
     "sequence", "thread",   "line",   "trace",   "span",      "size",    "count",  "duration",   "tag",
     "tags",     "logger",   "type",   "message", "event",     "request", "gc",     "annotations"});

/// "kubernetes.podName" gives "kubernetes pod name".
std::string words_of(std::string_view name) {
  std::string words;
  for (std::size_t i = 0; i < name.size(); ++i) {
    if (i > 0 && name[i] >= 'A' && name[i] <= 'Z' && name[i - 1] >= 'a') words += ' ';
    words += is_letter(name[i]) ? static_cast<char>(name[i] | ' ') : ' ';
  }
  return words;
}

template <class Words>
bool has_word(std::string_view text, const Words& words) {
  for (auto word = core::take_word(text); !word.empty(); word = core::take_word(text)) {
    if (std::ranges::count(words, word) > 0) return true;
  }
  return false;
}

}  // namespace

RecordFields::Role RecordFields::role_by_name(std::string_view name) {
  const std::string last = words_of(name.substr(name.rfind('.') + 1));
  if (has_word(last, changing_words) || contains(name, "annotations")) return Role::other;
  if (has_word(last, origin_words)) return Role::origin;
  if (has_word(last, file_words)) return Role::file;
  // As in host.name, or a set of labels that is called "stream". A list's items have no names of their own.
  return !name.ends_with(']') && has_word(words_of(name), origin_words) ? Role::origin : Role::other;
}

RecordFields::Kinds::value_type* RecordFields::kind_named(std::string_view name) {
  if (last_kinds_.size() == fields_.size()) last_kinds_.push_back(nullptr);
  Kinds::value_type*& kind = last_kinds_[fields_.size()];
  if (kind && kind->first == name) return kind;
  auto found = kinds_.find(name);
  if (found == kinds_.end() && kinds_.size() >= most_kinds) found = kinds_.try_emplace("", Role::other).first;
  if (found == kinds_.end()) found = kinds_.emplace(name, role_by_name(name)).first;
  return kind = &*found;
}

void RecordFields::add(std::string_view name, std::string_view value) {
  fields_.push_back({kind_named(name), values_.size(), value.size()});
  values_ += value;
}

void RecordFields::drop_from(std::size_t first) {
  if (first >= fields_.size()) return;
  values_.resize(fields_[first].offset);
  fields_.resize(first);
}

RecordFields::Kinds::value_type* RecordFields::kind_with_the_log(std::size_t first) {
  Kinds::value_type* known = nullptr;
  for (std::size_t i = first; i < size(); ++i) {
    if (fields_[i].kind->second != Role::log) continue;
    known = fields_[i].kind;
    if (has_gc_text(value(i))) return known;
  }
  // A service may keep the whole line beside a copy without its decorators.
  std::size_t best = size();
  const auto rank = [&](std::size_t i) { return std::pair{has_gc_text(value(i)), value(i).size()}; };
  for (std::size_t i = first; i < size(); ++i) {
    if (contains(value(i), " ") && (best == size() || rank(i) > rank(best))) best = i;
  }
  if (best == size()) return known;
  if (rank(best).first) {
    has_found_a_log_ = true;
    fields_[best].kind->second = Role::log;
  } else if (has_found_a_log_) {
    return known;
  }
  return fields_[best].kind;
}

void RecordFields::emit(std::size_t first, const OnRecord& on_record) {
  const Kinds::value_type* const log = kind_with_the_log(first);
  if (!log) return;
  origin_.clear();
  file_.clear();
  for (std::size_t i = 0; i < size(); ++i) {
    const Role role = fields_[i].kind->second;
    if (role == Role::other || role == Role::log || fields_[i].kind == log) continue;
    const std::string_view label = value(i);
    if (label.empty() || label.size() > longest_label) continue;
    std::string& labels = role == Role::file || label == "stdout" || label == "stderr" ? file_ : origin_;
    labels.append(labels.empty() ? "" : " ").append(label);
  }
  for (std::size_t i = first; i < size(); ++i) {
    if (fields_[i].kind == log) on_record(value(i), {origin_, file_});
  }
}

}  // namespace gcmeter::sources
