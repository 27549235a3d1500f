#pragma once

#include <set>

#include "sources/heap_dump/gathering.hpp"

namespace gcmeter::sources::heap_dump {

/// The dominator tree, with the objects of one class under one parent taken together. A linked list is one group.
class ClassTree {
 public:
  struct Group {
    std::uint32_t parent = 0;
    Objects::Kind kind = 0;
    std::uint32_t depth = 0;
    Node largest = 0;
    std::uint64_t count = 0;
    std::uint64_t bytes = 0;
    std::vector<std::uint32_t> children{};
  };

  /// Each number in `alone` gets a group to itself, and so does each that retains `large` bytes and has no dominator.
  ClassTree(const Retained& retained, std::span<const KindTraits> kinds, const std::set<Node>& alone,
            std::uint64_t large, std::span<std::uint32_t> group_of);

  /// The first stands for the roots.
  const std::vector<Group>& groups() const { return groups_; }
  /// The class that the group's objects mostly hold, past the insides of collections, and how many of those there are.
  std::pair<std::string, std::int64_t> elements_of(std::uint32_t group) const;
  std::vector<model::Dominated> rows() const;

 private:
  std::span<const KindTraits> kinds_;
  std::vector<Group> groups_;
};

}  // namespace gcmeter::sources::heap_dump
