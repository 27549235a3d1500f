#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>

#include "model/field.hpp"

/// Memory by pool, and the settings that bound it. Sizes are in bytes.
namespace gcmeter::model {

enum class Pool : std::uint8_t { eden, survivor, old, humongous, metaspace, code_cache };
inline constexpr std::size_t pool_count = 6;

struct PoolFigures {
  Pool name{};
  std::optional<std::int64_t> before_max{};
  std::optional<std::int64_t> after_max{};
  std::optional<std::int64_t> after_last{};
  std::optional<std::int64_t> capacity{};
  std::optional<std::int64_t> max{};

  static constexpr bool is_keyed = true;
  static void fields(auto& field) {
    field(&PoolFigures::name, {"name", Sum::key});
    field(&PoolFigures::before_max, {"before_max_bytes", Sum::largest_known, "The most in use before a collection."});
    field(&PoolFigures::after_max, {"after_max_bytes", Sum::largest_known});
    field(&PoolFigures::after_last, {"after_last_bytes"});
    field(&PoolFigures::capacity, {"capacity_bytes", Sum::largest_known, "The most that was committed to it."});
    field(&PoolFigures::max, {"max_bytes", Sum::largest, "Its limit. Null if it has none, or that is unknown."});
  }
};

/// A row of the age table.
struct Age {
  std::int64_t age = 0;
  std::int64_t bytes = 0;

  static void fields(auto& field) {
    field(&Age::age, {"age", "How many young collections these objects have survived."});
    field(&Age::bytes, {"mean_bytes"});
  }
};

/// What was in effect, whether an option or the JVM chose it.
struct Settings {
  std::optional<std::int64_t> max_heap{};
  std::optional<std::int64_t> initial_heap{};
  std::optional<std::int64_t> region{};
  std::optional<std::int64_t> max_metaspace{};
  std::optional<std::int64_t> class_space{};
  std::optional<std::int64_t> max_direct{};
  std::optional<std::int64_t> code_cache{};
  std::optional<std::int64_t> parallel_workers{};
  std::optional<std::int64_t> concurrent_workers{};
  std::optional<bool> pre_touch{};
  std::optional<std::int64_t> memory{};
  std::optional<std::int64_t> memory_limit{};
  std::optional<std::int64_t> soft_max_heap{};
  std::optional<std::int64_t> fixed_young{};
  std::optional<bool> compressed_pointers{};
  std::optional<std::int64_t> swap{};
  std::optional<std::int64_t> swap_used{};

  bool operator==(const Settings&) const = default;
  explicit operator bool() const { return *this != Settings{}; }

  static void fields(auto& field) {
    const auto add = [&field](auto member, std::string_view key, std::string_view help = "") {
      field(member, {key, Sum::same, Join::always, Presence::if_set, help});
    };
    add(&Settings::max_heap, "max_heap_bytes");
    add(&Settings::initial_heap, "initial_heap_bytes");
    add(&Settings::soft_max_heap, "soft_max_heap_bytes", "The size that the collector tries to stay below.");
    add(&Settings::fixed_young, "fixed_young_bytes", "The limit of the young generation, where an option set it.");
    add(&Settings::region, "region_bytes");
    add(&Settings::max_metaspace, "max_metaspace_bytes");
    add(&Settings::class_space, "class_space_bytes");
    add(&Settings::max_direct, "max_direct_bytes");
    add(&Settings::code_cache, "code_cache_bytes");
    add(&Settings::parallel_workers, "parallel_workers");
    add(&Settings::concurrent_workers, "concurrent_workers");
    add(&Settings::pre_touch, "pre_touch");
    add(&Settings::memory, "memory_bytes", "What the JVM saw: the machine's memory, or its container's.");
    add(&Settings::memory_limit, "memory_limit_bytes", "The tightest limit of its cgroup.");
    add(&Settings::compressed_pointers, "compressed_pointers");
    add(&Settings::swap, "swap_bytes", "The machine's, where a log's header gives it.");
    add(&Settings::swap_used, "swap_used_bytes", "When that header was written.");
  }
};

/// What a watched process has had to do with the disk for its memory, since it started.
struct Paging {
  std::int64_t major_faults = 0;
  std::int64_t swapped = 0;

  static void fields(auto& field) {
    field(&Paging::major_faults, {"major_faults", Sum::add, "Page faults that waited for a disk."});
    field(&Paging::swapped, {"swapped_bytes", Sum::largest, "The most of it that was seen in swap."});
  }
};

}  // namespace gcmeter::model
