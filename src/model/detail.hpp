#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "core/time.hpp"
#include "gcmeter/figures.hpp"
#include "model/field.hpp"
#include "model/memory.hpp"

/// The parts of a profile that only logs and recordings can fill.
namespace gcmeter::model {

/// How one part of a phase was shared out: the quickest, the average and the slowest worker, averaged over samples.
struct WorkerSpread {
  WallTime min{};
  WallTime mean{};
  WallTime max{};

  static void fields(auto& field) {
    field(&WorkerSpread::min, {"min_ns"});
    field(&WorkerSpread::mean, {"mean_ns"});
    field(&WorkerSpread::max, {"max_ns"});
  }
};

/// A row of the phase tree. A row of workers has `workers` and `spread`, and no wall times.
struct Phase {
  std::vector<std::string> path{};
  Kind kind = Kind::pause;
  std::int64_t count = 0;
  std::optional<WallTime> total{};
  std::optional<WallTime> max{};
  std::optional<WallTime> p50{};
  std::optional<WallTime> p99{};
  std::optional<WallTime> gross{};
  std::optional<WallTime> other{};
  std::optional<WorkerTime> workers{};
  std::optional<WorkerSpread> spread{};
  std::optional<std::int64_t> items{};

  void add(const Phase& part);
  static void fields(auto& field) {
    field(&Phase::path, {"path", Sum::by_hand});
    field(&Phase::kind, {"kind", Sum::by_hand});
    field(&Phase::count, {"count", Sum::add});
    field(&Phase::total, {"total_ns", Sum::add, "Net time."});
    field(&Phase::max, {"max_ns", Sum::largest});
    field(&Phase::p50, {"p50_ns"});
    field(&Phase::p99, {"p99_ns"});
    field(&Phase::gross, {"gross_ns", Sum::add, "With reaching and leaving the safepoint."});
    field(&Phase::other, {"other_ns", Sum::add, "What its children leave of total_ns."});
    field(&Phase::workers, {"worker_ns", Sum::add, "Wall time summed over workers."});
    field(&Phase::spread, {"per_worker", Sum::by_hand,
                           "Only in a row of workers, whose total_ns is null: the quickest, average and slowest, "
                           "averaged over samples."});
    field(&Phase::items, {"items", Range::any_count, Sum::add, "Work items, or attempts at termination."});
  }
};

/// Puts a row after the last one, from `first` on, that is its parent or under that. Without one it goes last.
inline void insert_in_tree_order(std::vector<Phase>& list, std::size_t first, Phase row) {
  const auto is_under_parent = [&](const Phase& other) {
    return other.path.size() + 1 >= row.path.size() &&
           std::equal(row.path.begin(), row.path.end() - 1, other.path.begin());
  };
  const auto limit = list.rend() - static_cast<std::ptrdiff_t>(first);
  const auto last = std::find_if(list.rbegin(), limit, is_under_parent);
  list.insert(last == limit ? list.end() : last.base(), std::move(row));
}

/// Adds the rows of `part` that are at least that deep to those of `total`, keeping the order of the tree.
void add_phases(std::vector<Phase>& total, const std::vector<Phase>& part, std::size_t least_depth = 1);

template <>
struct FieldsOf<Utilisation> {
  static constexpr bool exists = true;
  static constexpr bool is_keyed = true;
  static void visit(auto& field) {
    field(&Utilisation::window, {"window_ns", Sum::key});
    field(&Utilisation::minimum, {"minimum", Sum::smallest});
  }
};

/// What started collections, and how many.
struct Trigger {
  std::string name{};
  std::int64_t count = 0;

  std::pair<std::int64_t, std::string_view> rank() const { return {-count, name}; }
  static constexpr bool is_keyed = true;
  static void fields(auto& field) {
    field(&Trigger::name, {"name", Sum::key});
    field(&Trigger::count, {"count", Sum::add});
  }
};

inline void sort_triggers(std::vector<Trigger>& triggers) {
  std::ranges::sort(triggers, {}, &Trigger::rank);
}

/// Bytes, and bytes a second.
struct Heap {
  std::int64_t collections = 0;
  std::int64_t after_min = 0;
  std::int64_t after_mean = 0;
  std::int64_t after_max = 0;
  std::optional<std::int64_t> after_last{};
  std::optional<std::int64_t> capacity{};  ///< The largest.
  std::optional<std::int64_t> allocation_rate{};
  std::optional<std::int64_t> promotion_rate{};
  std::optional<std::int64_t> live{};
  std::optional<std::int64_t> max{};
  std::vector<PoolFigures> pools{};
  std::vector<Age> ages{};
  std::optional<std::int64_t> tenuring_threshold{};
  bool only_last = false;
  std::optional<std::int64_t> allocated{};

  void add(const Heap& part);
  static void fields(auto& field) {
    field(&Heap::collections, {"collections", Sum::add});
    field(&Heap::after_min, {"after_min_bytes", Sum::smallest});
    field(&Heap::after_mean, {"after_mean_bytes", Sum::by_hand});
    field(&Heap::after_max, {"after_max_bytes", Sum::largest});
    field(&Heap::after_last, {"after_last_bytes"});
    field(&Heap::capacity, {"capacity_bytes", Sum::largest, "The largest."});
    field(&Heap::allocation_rate, {"allocated_bytes_per_second"});
    field(&Heap::promotion_rate, {"promoted_bytes_per_second"});
    field(&Heap::allocated, {"allocated_bytes", Sum::add, Presence::if_set, "From the first collection to the last."});
    field(&Heap::live, {"live_bytes", Sum::largest_known, Presence::if_set,
                        "An upper bound for the time when most was alive. Absent where the input cannot tell."});
    field(&Heap::max, {"max_bytes", Sum::largest, Presence::if_set, "The size to which it may grow."});
    field(&Heap::pools, {"pools", Sum::by_key, Presence::if_set});
    field(&Heap::ages, {"ages", Presence::if_set, "The age table, averaged over young collections."});
    field(&Heap::tenuring_threshold, {"tenuring_threshold", Presence::if_set, "The age of promotion, on average."});
    field(&Heap::only_last,
          {"only_last", Sum::largest, Presence::if_set, "It is from counters, which show only the last collection."});
  }
};

}  // namespace gcmeter::model
