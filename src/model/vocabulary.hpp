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
  return std::to_array<std::string_view>({"hotspot", "native", "boehm", "openj9"});
}
constexpr auto words_for(Bound /*unused*/) {
  return std::to_array<std::string_view>({"exact", "upper", "lower"});
}
constexpr auto words_for(SourceKind /*unused*/) {
  return std::to_array<std::string_view>({"proc", "hsperfdata", "gclog", "jfr"});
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

inline std::string_view title_of(Collector collector) {
  const std::string_view title = traits_of(collector).title;
  return title.empty() ? word_for(collector) : title;
}

}  // namespace gcmeter::model
