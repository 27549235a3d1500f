#pragma once

#include <algorithm>
#include <array>
#include <deque>
#include <string>
#include <string_view>

#include "model/profile.hpp"
#include "model/result.hpp"

/// What a profile calls the values of each enumeration, in their order.
namespace gcmeter::model {

constexpr auto words_for(Runtime /*unused*/) {
  std::array<std::string_view, runtime_traits.size()> words{};
  std::ranges::transform(runtime_traits, words.begin(), &RuntimeTraits::word);
  return words;
}
constexpr auto words_for(Health /*unused*/) {
  return std::to_array<std::string_view>({"unwell", "healthy", "unjudged"});
}
constexpr auto words_for(Blame /*unused*/) {
  return std::to_array<std::string_view>({"gc", "partly", "not_gc", "unknown"});
}
constexpr auto words_for(Reason /*unused*/) {
  return std::to_array<std::string_view>(
      {"young", "mixed", "marking", "full", "requested", "metadata", "not_gc", "unknown"});
}
constexpr auto words_for(Work /*unused*/) {
  return std::to_array<std::string_view>({"reaching", "waiting", "kernel", "roots", "remembered_sets", "copying",
                                          "marking", "compacting", "references", "class_unloading", "strings",
                                          "idle_workers", "unknown"});
}
constexpr auto words_for(Bound /*unused*/) {
  return std::to_array<std::string_view>({"exact", "upper", "lower"});
}
constexpr auto words_for(SourceKind /*unused*/) {
  return std::to_array<std::string_view>({"proc", "hsperfdata", "gclog", "jfr", "heap_dump", "histogram"});
}
constexpr auto words_for(Ending /*unused*/) {
  return std::to_array<std::string_view>({"ended", "exited", "killed", "killed_for_memory"});
}
constexpr auto words_for(MemoryArea /*unused*/) {
  return std::to_array<std::string_view>({"heap", "metaspace"});
}

constexpr auto words_for(OutOfMemory::Evidence /*unused*/) {
  return std::to_array<std::string_view>({"logged", "inferred", "possible"});
}

constexpr auto words_for(Pool /*unused*/) {
  return std::to_array<std::string_view>({"eden", "survivor", "old", "humongous", "metaspace", "code_cache"});
}

constexpr auto words_for(Use /*unused*/) {
  return std::to_array<std::string_view>({"heap", "metaspace", "code_cache", "stacks", "gc", "malloc", "files", "other",
                                          "direct_buffers", "malloc_free", "other_processes", "tmpfs"});
}

constexpr auto words_for(Holder::Kind /*unused*/) {
  return std::to_array<std::string_view>({"structure", "thread_locals", "class_loaders", "finalizer_queue"});
}

constexpr auto words_for(Kind /*unused*/) {
  return std::to_array<std::string_view>({"pause", "concurrent"});
}
constexpr auto words_for(Collector /*unused*/) {
  std::array<std::string_view, collectors.size()> words{};
  std::ranges::transform(collectors, words.begin(), &CollectorTraits::word);
  return words;
}

constexpr auto words_for(Cause /*unused*/) {
  return std::to_array<std::string_view>({"time_to_safepoint", "cpu_throttled", "cpu_starved", "kernel_time",
                                          "worker_imbalance", "gc_work", "other_operation", "unknown", "log_io"});
}

/// Words of a later release that saved profiles have brought. Their values follow those of the enumeration.
template <class Enum>
std::deque<std::string>& later_words() {
  static std::deque<std::string> words;
  return words;
}

template <class Enum>
std::string_view word_for(Enum value) {
  const auto index = static_cast<std::size_t>(value);
  const auto known = words_for(value);
  return index < known.size() ? known.at(index) : later_words<Enum>().at(index - known.size());
}

/// A word that this release does not know gets a value of its own, so that it can be shown and saved again.
template <class Enum>
Enum value_for(std::string_view word) {
  constexpr std::size_t longest = 40;
  constexpr std::size_t most_later_words = 100;
  const auto known = words_for(Enum{});
  if (const auto* const found = std::ranges::find(known, word); found != known.end())
    return static_cast<Enum>(found - known.begin());
  if (word.empty() || word.size() > longest ||
      word.find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789_") != std::string_view::npos)
    throw InputError{"it is not a word of small letters, digits and underscores"};
  std::deque<std::string>& later = later_words<Enum>();
  const auto index = static_cast<std::size_t>(std::ranges::find(later, word) - later.begin());
  if (index == most_later_words) throw InputError{"more than {} unknown words, the limit", most_later_words};
  if (index == later.size()) later.emplace_back(word);
  return static_cast<Enum>(known.size() + index);
}

/// For people.
inline std::string_view title_of(Cause cause) {
  constexpr auto titles =
      std::to_array<std::string_view>({"Time to safepoint", "CPU throttled", "CPU starved", "Kernel time",
                                       "Worker imbalance", "GC work", "Other operation", "Unknown", "Writing the log"});
  const auto index = static_cast<std::size_t>(cause);
  return index < titles.size() ? titles.at(index) : word_for(cause);
}

/// For people, in the middle of a sentence. In the order of `Reason` and of `Work`.
inline constexpr auto reason_titles = std::to_array<std::string_view>(
    {"young collections", "mixed collections", "pauses of concurrent cycles", "full collections",
     "collections on request", "collections for classes or code", "stops that are not GC", "unknown"});
inline constexpr auto work_titles = std::to_array<std::string_view>(
    {"reaching safepoints", "waiting for a CPU or a disk", "the kernel", "scanning roots", "remembered sets", "copying",
     "marking", "compacting", "references", "unloading classes", "string tables", "idle workers", "unknown"});

/// The title of a row of the account, on the axis of `Key`. A row of a later release has its name for a title.
template <class Key>
std::string_view title_of(const CostRow& row) {
  const auto words = words_for(Key{});
  const auto index = static_cast<std::size_t>(std::ranges::find(words, row.name) - words.begin());
  if (index == words.size()) return row.name;
  return std::is_same_v<Key, Reason> ? reason_titles.at(index) : work_titles.at(index);
}

/// The rows that have any time, largest first.
template <class Key>
std::vector<CostRow> rows_of(const Each<Key>& times) {
  std::vector<CostRow> rows;
  for (const Key key : Each<Key>::keys) {
    if (times[key] > WallTime{}) rows.push_back({std::string{word_for(key)}, times[key]});
  }
  std::ranges::sort(rows, {}, &CostRow::rank);
  return rows;
}

/// The time of one row of an axis.
template <class Key>
WallTime time_in(const std::vector<CostRow>& rows, Key key) {
  const auto row = std::ranges::find(rows, word_for(key), &CostRow::name);
  return row == rows.end() ? WallTime{} : row->time;
}

inline std::string_view title_of(Collector collector) {
  const std::string_view title = traits_of(collector).title;
  return title.empty() ? word_for(collector) : title;
}

}  // namespace gcmeter::model
