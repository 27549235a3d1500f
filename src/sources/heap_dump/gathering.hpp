#pragma once

#include <map>

#include "sources/heap_dump/holders.hpp"

namespace gcmeter::sources::heap_dump {

/// What the search for holders asks about a kind of `Retained`.
struct KindTraits {
  std::string name;
  bool is_collection = false;
  bool is_inside = false;  ///< An array of references, or an entry or a node of a collection.
  bool is_array = false;
};
std::vector<KindTraits> traits_of_kinds(const Objects& objects);

/// The numbers below `top` at which memory gathers, each with the bytes that do, and none inside another. Memory
/// gathers where it is spread over many small objects. `least` is what a large one retains.
std::map<Node, std::uint64_t> gathering_places(const Retained& retained, std::span<const KindTraits> kinds, Node top,
                                               std::uint64_t least);

}  // namespace gcmeter::sources::heap_dump
