#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <unordered_map>
#include <vector>

#include "core/phase_ledger.hpp"
#include "model/events.hpp"

namespace gcmeter::analysis {

inline constexpr std::size_t most_phases = 5'000;

/// A ledger whose tree grows as names appear.
class PhaseTree {
 public:
  /// It throws `InputError` past `most_phases`.
  void add(std::span<const model::PhaseRow> rows);
  bool empty() const { return nodes_.empty(); }

  /// In tree order. The rows of a phase's workers follow it, before its children.
  std::vector<model::Phase> phases() const;

 private:
  struct Node {
    std::size_t in_ledger = 0;
    bool is_part = false;
    std::size_t phase = 0;                ///< Itself, or the phase that a part is of.
    std::optional<std::size_t> within{};  ///< The row of workers that it is a detail of.
    model::Name name = nullptr;
    bool counts_items = false;
  };
  struct Key {
    std::size_t parent;
    model::Name name;
    bool is_part;
    bool operator==(const Key&) const = default;
  };
  struct KeyHash {
    std::size_t operator()(const Key& key) const {
      return (std::hash<model::Name>{}(key.name) * 31) + (2 * key.parent) + (key.is_part ? 1 : 0);
    }
  };

  /// Below the last node of `path_`.
  std::size_t node_for(const model::PhaseRow& row);

  core::PhaseLedger ledger_{core::Access::exclusive};
  std::vector<Node> nodes_;
  std::unordered_map<Key, std::size_t, KeyHash> by_key_;
  std::vector<std::size_t> path_;
};

}  // namespace gcmeter::analysis
