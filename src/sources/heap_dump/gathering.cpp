#include "sources/heap_dump/gathering.hpp"

namespace gcmeter::sources::heap_dump {
namespace {

/// A path of large objects that is this long runs down a linked list.
constexpr std::size_t longest_descent = 64;

struct Large {
  std::size_t depth = 0;
  std::uint64_t in_large_children = 0;
};

class Gathering {
 public:
  Gathering(const Retained& retained, std::span<const KindTraits> kinds, Node top)
      : retained_{retained}, kinds_{kinds}, top_{top} {}

  std::map<Node, std::uint64_t> places(std::uint64_t least) const {
    std::map<Node, Large> large{{top_, {}}};
    for (Node node = top_ + 1; node < retained_.tree.count; ++node) {
      if (retained_.bytes[node] < least) continue;
      const auto parent = large.find(parent_of(node));
      if (parent == large.end() || parent->second.depth == longest_descent) continue;
      parent->second.in_large_children += retained_.bytes[node];
      large[node].depth = parent->second.depth + 1;
    }
    std::map<Node, std::uint64_t> gathered;
    for (const auto& [node, own] : large) {
      const std::uint64_t bytes = retained_.bytes[node] - own.in_large_children;
      if (node != 0 && bytes >= least / 2) gathered[collection_around(first_of_its_list(node))] += bytes;
    }
    return without_nested(gathered, least);
  }

 private:
  Node parent_of(Node node) const { return retained_.tree.parent[node]; }
  const KindTraits& kind_of(Node node) const { return kinds_[retained_.kind[node]]; }

  /// A class of the application that comes again and again on the way down is that of a list's nodes.
  Node first_of_its_list(Node node) const {
    constexpr int least_repeats = 4;
    std::map<Objects::Kind, std::pair<int, Node>> seen;
    for (Node up = node; up != top_; up = parent_of(up)) {
      auto& [count, first] = seen[retained_.kind[up]];
      ++count;
      first = up;
    }
    for (const auto& [kind, repeats] : seen) {
      const int least = kinds_[kind].is_collection ? static_cast<int>(longest_descent / 4) : least_repeats;
      if (repeats.first >= least) node = std::min(node, repeats.second);
    }
    return node;
  }

  /// People think of a map, and not of its table. A set is a map inside, and a wrapper has the collection that it
  /// wraps.
  Node collection_around(Node node) const {
    while (node != top_ && parent_of(node) != 0) {
      const KindTraits& own = kind_of(node);
      const KindTraits& above = kind_of(parent_of(node));
      const bool is_a_part = own.is_inside || own.is_array || (own.is_collection && !above.is_inside);
      if (!is_a_part ||
          !(above.is_collection || above.name == "java.lang.String" || above.name.ends_with("StringBuilder")))
        break;
      node = parent_of(node);
    }
    return node;
  }

  /// Where one lies inside another, the one at which more gathers stays. Several elements of one collection count for
  /// it.
  std::map<Node, std::uint64_t> without_nested(std::map<Node, std::uint64_t> gathered, std::uint64_t least) const {
    constexpr int several = 3;
    std::map<Node, std::pair<int, std::uint64_t>> in_collections;
    for (const auto& [node, bytes] : gathered) {
      Node up = node;
      while (up != top_ && (up == node || !kind_of(up).is_inside)) up = parent_of(up);
      if (up == top_) continue;
      auto& [count, sum] = in_collections[collection_around(up)];
      ++count;
      sum += bytes;
    }
    for (const auto& [collection, elements] : in_collections) {
      if (elements.first >= several) gathered[collection] += elements.second;
    }
    std::vector<std::pair<Node, std::uint64_t>> by_size{gathered.begin(), gathered.end()};
    std::ranges::stable_sort(by_size, std::greater{}, [](const auto& each) { return each.second; });
    std::map<Node, std::uint64_t> kept;
    const auto is_inside = [this](Node inner, Node outer) {
      while (inner > outer) inner = parent_of(inner);
      return inner == outer;
    };
    for (const auto& [node, bytes] : by_size) {
      const auto is_nested = [&, own = node](const auto& other) {
        return is_inside(own, other.first) || is_inside(other.first, own);
      };
      if (bytes >= least && std::ranges::none_of(kept, is_nested)) kept[node] = bytes;
    }
    return kept;
  }

  const Retained& retained_;
  std::span<const KindTraits> kinds_;
  Node top_;
};

}  // namespace

std::vector<KindTraits> traits_of_kinds(const Objects& objects) {
  std::vector<KindTraits> kinds;
  for (const Shape& shape : objects.shapes) {
    const std::string& name = shape.name;
    const bool is_array = name.ends_with("[]");
    const bool is_collection = shape.info != nullptr && model::is_collection_class(name);
    const bool is_entry = name.ends_with("Entry") || name.ends_with("Node") || name.ends_with("Bin") ||
                          name.ends_with("$Index") || name.ends_with("$Segment");
    kinds.push_back({name, is_collection, is_collection && (is_array || is_entry), is_array});
  }
  for (const Shape& shape : objects.shapes) kinds.push_back({"class " + shape.name});
  return kinds;
}

std::map<Node, std::uint64_t> gathering_places(const Retained& retained, std::span<const KindTraits> kinds, Node top,
                                               std::uint64_t least) {
  return Gathering{retained, kinds, top}.places(std::max<std::uint64_t>(least, 1));
}

}  // namespace gcmeter::sources::heap_dump
