#include "sources/hotspot_log/memory_lines.hpp"

#include <algorithm>
#include <array>

#include "core/parse.hpp"
#include "sources/text/scan.hpp"

namespace gcmeter::sources::hotspot_log {
namespace {

using model::Pool;

constexpr std::int64_t most_regions = 1 << 30;
constexpr std::int64_t largest_region = 1 << 30;
constexpr std::int64_t largest_size = std::int64_t{1} << 50;

std::optional<model::Sizes> sizes_after(std::string_view text, std::string_view label) {
  const auto change = find_change(text.substr(std::min(text.size(), text.find(label))));
  return change ? std::optional{model::Sizes{change->before, change->after, change->capacity}} : std::nullopt;
}

std::optional<std::int64_t> last_number(std::string_view text) {
  take_back(text, " enqueued");
  return take_number_back(text, 1);
}

}  // namespace

// Eden regions: 8->0(13)
bool MemoryLines::add_regions(Pool pool, std::string_view text, std::optional<std::int64_t> region_bytes) {
  const auto before = take_number(text);
  const auto after = sources::take(text, "->") ? take_number(text) : std::nullopt;
  const auto most = sources::take(text, "(") ? take_number(text) : std::nullopt;
  if (before && after && region_bytes && std::max({before, after, most}) < most_regions)
    detail_[pool] = {*before * *region_bytes, *after * *region_bytes,
                     most ? std::optional{*most * *region_bytes} : most};
  return true;
}

void MemoryLines::add_pool(std::string_view name, model::Sizes sizes) {
  if (name == "PSYoungGen" || name == "DefNew" || name == "ParNew" || name == "ASParNew") detail_.young = sizes;
  if (name == "ParOldGen" || name == "PSOldGen" || name == "Tenured" || name == "CMS" || name == "ASCMS")
    detail_[Pool::old] = sizes;
  if (name == "Metaspace") detail_[Pool::metaspace] = sizes;
}

// PSYoungGen: 59872K(59904K)->8176K(59904K) Eden: 51712K(51712K)->0K(51712K) From: 8160K(8192K)->8176K(8192K)
bool MemoryLines::add_generation(std::string_view text) {
  const std::size_t colon = text.substr(0, 12).find(": ");
  const auto change = colon == nowhere ? std::nullopt : find_change(text);
  if (!change || change->at != colon + 2) return false;
  add_pool(text.substr(0, colon), {change->before, change->after, change->capacity});
  if (const auto eden = sizes_after(text, "Eden: ")) {
    detail_[Pool::eden] = eden;
    detail_[Pool::survivor] = sizes_after(text, "From: ");
  }
  return true;
}

// 4716K(5120K)->4716K(5120K) NonClass: ..., or from ZGC: 8M used, 44M committed, 1088M reserved
bool MemoryLines::add_metaspace(std::string_view text) {
  const auto before = take_size(text);
  if (!before) return false;
  std::optional<std::int64_t> after = before;
  std::optional<std::int64_t> committed;
  if (sources::take(text, " used, ")) {
    committed = take_size(text);
  } else {
    // Without it, the figure in the last brackets is what is reserved.
    if (sources::take(text, "(")) committed = take_size(text);
    sources::take(text, ")");
    after = sources::take(text, "->") ? take_size(text) : std::nullopt;
  }
  if (after) detail_[Pool::metaspace] = {*before, *after, committed};
  return true;
}

// Desired survivor size 1048576 bytes, new threshold 1 (max threshold 15)
// - age   1:    1472168 bytes,    1472168 total
bool MemoryLines::add_age(std::string_view text) {
  if (text.starts_with("Desired survivor size ")) {
    if (const auto age = number_after(text, "new threshold"); age < 100) detail_.tenuring_threshold = age;
    return true;
  }
  if (!text.starts_with("- age ")) return false;
  const auto age = static_cast<std::size_t>(number_after(text, "age").value_or(0));
  if (age >= 1 && age <= detail_.by_age.size()) detail_.by_age.at(age - 1) = number_after(text, ":").value_or(0);
  return true;
}

bool MemoryLines::add_phantoms(std::string_view text) {
  // Up to JDK 17 they take three lines, and those that are "cleared" from the list are still in use.
  if (text == "PhantomReference:") return is_in_phantoms_ = true;
  const bool is_their_first = is_in_phantoms_ && text.starts_with("Discovered: ");
  if (std::exchange(is_in_phantoms_, is_their_first) && text.starts_with("Cleared: ")) {
    detail_.phantoms_freed = detail_.phantoms_freed.value_or(0) - last_number(text).value_or(0);
  } else if (is_their_first || text.starts_with("PhantomReference Discovered: ") ||
             text.starts_with("Phantom References: ") || text.starts_with("Phantom: ") ||
             text.starts_with("Enqueued    references: ")) {
    detail_.phantoms_freed = last_number(text);
  } else {
    return false;
  }
  return true;
}

bool MemoryLines::add(std::string_view text, std::optional<std::int64_t> region_bytes) {
  using sources::take;
  switch (text.empty() ? ' ' : text.front()) {
    case 'E':
      return take(text, "Eden regions: ") ? add_regions(Pool::eden, text, region_bytes) : add_phantoms(text);
    case 'S':
      return take(text, "Survivor regions: ") && add_regions(Pool::survivor, text, region_bytes);
    case 'O':
      return take(text, "Old regions: ") && add_regions(Pool::old, text, region_bytes);
    case 'H':
      return take(text, "Humongous regions: ") && add_regions(Pool::humongous, text, region_bytes);
    case 'M':
      return take(text, "Metaspace: ") && add_metaspace(text);
    case 'P':
    case 'C':
    case 'D':
    case 'T':
    case '-':
      return !text.starts_with("Pause ") && (add_phantoms(text) || add_age(text) || add_generation(text));
    default:
      return false;
  }
}

bool add_setting(std::string_view text, model::Settings& settings) {
  using model::Settings;
  struct Line {
    std::string_view label;
    std::optional<std::int64_t> Settings::* value;
  };
  constexpr auto sizes = std::to_array<Line>({{"Memory: ", &Settings::memory},
                                              {"Max Capacity: ", &Settings::max_heap},
                                              {"Soft Max Capacity: ", &Settings::soft_max_heap},
                                              {"Initial Capacity: ", &Settings::initial_heap},
                                              {"Region Size: ", &Settings::region},
                                              {"region size: ", &Settings::region},
                                              {"MaxMetaspaceSize: ", &Settings::max_metaspace}});
  constexpr auto counts = std::to_array<Line>(
      {{"Parallel Workers: ", &Settings::parallel_workers}, {"Concurrent Workers: ", &Settings::concurrent_workers}});
  take(text, "Heap ");
  for (const auto& [label, value] : sizes) {
    if (!take(text, label)) continue;
    const auto bytes = core::to_bytes(text);
    if (bytes > 0 && bytes <= (value == &Settings::region ? largest_region : largest_size)) settings.*value = bytes;
    return true;
  }
  for (const auto& [label, value] : counts) {
    if (!take(text, label)) continue;
    if (const auto count = take_number(text); count < 100'000) settings.*value = count;
    return true;
  }
  if (text.starts_with("address: 0x")) {
    // Heap address: 0x00000000f3800000, size: 200 MB, Compressed Oops mode: 32-bit
    if (const auto bytes = number_after(text, "size:", 1 << 20); bytes < largest_size && !settings.max_heap)
      settings.max_heap = bytes;
  } else if (text.starts_with("ZHeap ") && !settings.max_heap) {
    // ZHeap           used 4M, capacity 414M, max capacity 1024M
    if (const auto bytes = number_after(text, "max capacity", 1 << 20); bytes < largest_size) settings.max_heap = bytes;
  } else if (text.starts_with("Compressed class space mapped at")) {
    settings.class_space = number_after(text, "reserved size:");
  } else if (take(text, "Compressed Oops: ")) {
    settings.compressed_pointers = text.starts_with("Enabled");
  } else if (take(text, "Pre-touch: ")) {
    settings.pre_touch = text == "Enabled";
  } else {
    return false;
  }
  return true;
}

}  // namespace gcmeter::sources::hotspot_log
