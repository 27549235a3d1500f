#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

#include "core/time.hpp"
#include "model/field.hpp"

/// The account of all the time for which a run was stopped.
namespace gcmeter::model {

/// Why there was a stop.
enum class Reason : std::uint8_t { young, mixed, marking, full, requested, metadata, not_gc, unknown };

/// Where the time of a stop went.
enum class Work : std::uint8_t {
  reaching,
  waiting,
  kernel,
  roots,
  remembered_sets,
  copying,
  marking,
  compacting,
  references,
  class_unloading,
  strings,
  idle_workers,
  unknown,
};

/// A value for each enumerator of `Key`, whose last one is `unknown`.
template <class Key, class Value = WallTime>
struct Each {
  static constexpr std::size_t size = static_cast<std::size_t>(Key::unknown) + 1;
  static constexpr std::array<Key, size> keys = [] {
    std::array<Key, size> all{};
    for (std::size_t i = 0; i < size; ++i) all.at(i) = static_cast<Key>(i);
    return all;
  }();

  Value& operator[](Key key) { return values[static_cast<std::size_t>(key)]; }
  const Value& operator[](Key key) const { return values[static_cast<std::size_t>(key)]; }

  std::array<Value, size> values{};
};

/// Its name is the word for a `Reason` or a `Work`, or one of a later release.
struct CostRow {
  std::string name{};
  WallTime time{};

  std::pair<std::int64_t, std::string_view> rank() const { return {-time.ns(), name}; }
  static constexpr bool is_keyed = true;
  static void fields(auto& field) {
    field(&CostRow::name, {"name", Sum::key});
    field(&CostRow::time, {"ns", Sum::add});
  }
};

/// Each list adds up to `stopped`. It has its largest row first, and no row without any time.
struct Costs {
  WallTime stopped{};
  std::vector<CostRow> by_reason{};
  std::vector<CostRow> by_work{};

  static void fields(auto& field) {
    field(&Costs::stopped, {"stopped_ns", Sum::add, "All safepoints, and the pauses that are in none of them."});
    field(&Costs::by_reason, {"by_reason", Sum::by_key,
                              "Why there were stops: young, mixed, marking, full, requested, metadata, not_gc or "
                              "unknown. The rows add up to stopped_ns, and the largest is first."});
    field(&Costs::by_work,
          {"by_work", Sum::by_key,
           "Where their time went, in the same form: reaching, waiting, kernel, roots, remembered_sets, copying, "
           "marking, compacting, references, class_unloading, strings, idle_workers or unknown."});
  }
};

}  // namespace gcmeter::model
