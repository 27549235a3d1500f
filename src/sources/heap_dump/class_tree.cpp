#include "sources/heap_dump/class_tree.hpp"

namespace gcmeter::sources::heap_dump {
namespace {

constexpr std::uint32_t deepest_group = 100;
/// Past it, a new group must have a ten-thousandth of the heap.
constexpr std::size_t many_groups = 50'000;
constexpr std::size_t most_rows = 2000;

}  // namespace

ClassTree::ClassTree(const Retained& retained, std::span<const KindTraits> kinds, const std::set<Node>& alone,
                     std::uint64_t large, std::span<std::uint32_t> group_of)
    : kinds_{kinds}, groups_{Group{.kind = no_node, .bytes = retained.bytes[0]}} {
  boost::unordered_flat_map<std::uint64_t, std::uint32_t> known;
  auto next_alone = alone.begin();
  group_of[0] = 0;
  for (Node node = 1; node < retained.tree.count; ++node) {
    const Objects::Kind kind = retained.kind[node];
    const std::uint64_t bytes = retained.bytes[node];
    const std::uint32_t parent = group_of[retained.tree.parent[node]];
    const bool is_listed = next_alone != alone.end() && *next_alone == node;
    if (is_listed) ++next_alone;
    std::uint32_t& group = group_of[node] = no_node;
    if (parent == no_node || groups_[parent].depth == deepest_group) continue;
    if (groups_[parent].kind == kind && !is_listed) {
      ++groups_[group = parent].count;
      continue;
    }
    const bool is_alone = is_listed || (parent == 0 && bytes >= large);
    const std::uint64_t key = (std::uint64_t{parent} << 32U) | kind;
    if (const auto found = is_alone ? known.end() : known.find(key); found != known.end()) {
      group = found->second;
    } else if (groups_.size() < many_groups || bytes >= retained.bytes[0] / 10'000 || groups_[parent].bytes >= large) {
      group = static_cast<std::uint32_t>(groups_.size());
      if (!is_alone) known[key] = group;
      groups_[parent].children.push_back(group);
      groups_.push_back({parent, kind, groups_[parent].depth + 1, node});
    } else {
      continue;
    }
    Group& own = groups_[group];
    ++own.count;
    own.bytes += bytes;
    if (bytes > retained.bytes[own.largest]) own.largest = node;
  }
}

std::pair<std::string, std::int64_t> ClassTree::elements_of(std::uint32_t group) const {
  const Group& top = groups_[group];
  if (top.count > 1 && !kinds_[top.kind].is_collection) return {kinds_[top.kind].name, top.count};
  std::map<std::string_view, std::pair<std::uint64_t, std::int64_t>> by_class;
  for (std::vector<std::uint32_t> waiting = top.children; !waiting.empty();) {
    const Group& own = groups_[waiting.back()];
    waiting.pop_back();
    const KindTraits& kind = kinds_[own.kind];
    if (kind.is_inside || (kind.is_collection && own.count == 1 && !kinds_[groups_[own.parent].kind].is_inside)) {
      waiting.insert(waiting.end(), own.children.begin(), own.children.end());
    } else {
      auto& [bytes, count] = by_class[kind.name];
      bytes += own.bytes;
      count += static_cast<std::int64_t>(own.count);
    }
  }
  const auto most = std::ranges::max_element(by_class, {}, [](const auto& each) { return each.second; });
  if (most == by_class.end() || most->second.first < top.bytes / 10) return {};
  return {std::string{most->first}, most->second.second};
}

std::vector<model::Dominated> ClassTree::rows() const {
  std::vector<std::uint64_t> sizes;
  std::ranges::transform(groups_, std::back_inserter(sizes), &Group::bytes);
  std::ranges::sort(sizes, std::greater{});
  const std::uint64_t least = std::max(sizes.size() > most_rows ? sizes[most_rows] + 1 : 1, sizes[0] / 2000);
  std::vector<model::Dominated> rows;
  for (std::vector<std::uint32_t> waiting{0}; !waiting.empty();) {
    const Group& own = groups_[waiting.back()];
    waiting.pop_back();
    if (own.depth > 0) {
      rows.push_back({kinds_[own.kind].name, own.depth - 1, static_cast<std::int64_t>(own.count),
                      static_cast<std::int64_t>(own.bytes)});
    }
    std::vector<std::uint32_t> children = own.children;
    std::erase_if(children, [&](std::uint32_t child) { return groups_[child].bytes < least; });
    std::ranges::sort(children, {}, [this](std::uint32_t child) { return groups_[child].bytes; });
    waiting.insert(waiting.end(), children.begin(), children.end());
  }
  return rows;
}

}  // namespace gcmeter::sources::heap_dump
