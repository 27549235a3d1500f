#include "sources/heap_dump/holders.hpp"

#include <ranges>

#include "sources/heap_dump/class_tree.hpp"

namespace gcmeter::sources::heap_dump {
namespace {

using HolderKind = model::Holder::Kind;

/// A holder has a fiftieth of what is reachable.
constexpr std::uint64_t least_part = 50;
constexpr std::int64_t long_finalizer_queue = 1000;

/// Loaders of one class that were most likely meant to go: they have the same classes, or there are very many.
std::vector<FoundHolder> repeated_loaders(const Objects& objects, const Retained& retained) {
  constexpr std::int64_t least_copies = 5;
  constexpr std::int64_t very_many = 200;
  const auto number_of = [&](Id id) {
    const Node node = objects.addresses(id);
    return node == no_node ? 0 : retained.tree.number[node];
  };
  struct OfOneClass {
    std::set<Node> loaders;
    std::map<std::string_view, std::int64_t> copies;
  };
  std::map<Objects::Kind, OfOneClass> by_kind;
  for (const Shape& shape : objects.shapes) {
    const Node loader = shape.is_permanent ? 0 : number_of(shape.info->loader);
    if (loader == 0 || retained.kind[loader] >= objects.shapes.size() || shape.name.ends_with("[]")) continue;
    by_kind[retained.kind[loader]].loaders.insert(loader);
    ++by_kind[retained.kind[loader]].copies[shape.name];
  }
  std::vector<FoundHolder> found;
  for (const auto& [kind, own] : by_kind) {
    const auto& [name, copies] =
        *std::ranges::max_element(own.copies, {}, [](const auto& each) { return each.second; });
    // Reflection has one for each method that is called often.
    if (objects.shapes[kind].name.ends_with("reflect.DelegatingClassLoader") ||
        (copies < least_copies && std::ssize(own.loaders) < very_many))
      continue;
    FoundHolder& group = found.emplace_back();
    group.holder = {HolderKind::class_loaders,
                    objects.shapes[kind].name,
                    0,
                    std::ssize(own.loaders),
                    {},
                    std::string{name},
                    copies};
    for (const Node loader : own.loaders) group.holder.retained += static_cast<std::int64_t>(retained.bytes[loader]);
    // One or two of them are still in use, and the path of any other shows the leak.
    group.node = *std::next(own.loaders.begin(), std::ssize(own.loaders) / 2);
  }
  return found;
}

/// Finds the holders with their numbers in place of their nodes.
class HolderSearch {
 public:
  HolderSearch(const Objects& objects, const Retained& retained)
      : objects_{objects},
        retained_{retained},
        kinds_{traits_of_kinds(objects)},
        least_{retained.bytes[0] / least_part},
        group_of_{retained.tree.count} {}

  Holders run() {
    std::set<Node> places;
    for (const auto& [node, bytes] : gathering_places(retained_, kinds_, 0, least_)) places.insert(node);
    const ClassTree tree{retained_, kinds_, places, least_, group_of_};
    Holders holders{.tree = tree.rows(), .reachable = static_cast<std::int64_t>(retained_.bytes[0])};
    for (const Node node : places) {
      // An object that is no collection may own several collections, which share what they hold.
      const bool is_one_object = group_of_[node] != no_node && tree.groups()[group_of_[node]].count == 1;
      if (is_one_object && !kinds_[retained_.kind[node]].is_collection &&
          add_shared(tree, group_of_[node], std::max(least_, retained_.bytes[node] / 2), holders))
        continue;
      FoundHolder& found = holders.found.emplace_back(holder_at(node, retained_.bytes[node]));
      if (group_of_[node] != no_node)
        std::tie(found.holder.element, found.holder.elements) = tree.elements_of(group_of_[node]);
    }
    add_shared(tree, 0, least_, holders);
    return holders;
  }

 private:
  /// Adds each group of small objects under `parent` that has `least` bytes. Returns whether there was one.
  bool add_shared(const ClassTree& tree, std::uint32_t parent, std::uint64_t least, Holders& holders) const {
    const std::size_t before = holders.found.size();
    for (const std::uint32_t index : tree.groups()[parent].children) {
      const ClassTree::Group& group = tree.groups()[index];
      if (group.count > 1 && group.bytes >= least && retained_.bytes[group.largest] < least_)
        holders.found.push_back(holder_for(group, index));
    }
    return holders.found.size() > before;
  }

  FoundHolder holder_at(Node node, std::uint64_t bytes) const {
    return {{.type = kinds_[retained_.kind[node]].name, .retained = static_cast<std::int64_t>(bytes)}, node};
  }

  /// The member that has the group's middle byte. The largest is often one that has nothing to do with the others.
  Node typical_member(const ClassTree::Group& group, std::uint32_t index) const {
    std::uint64_t passed = 0;
    for (Node node = 1; node < retained_.tree.count; ++node) {
      if (group_of_[node] != index || group_of_[retained_.tree.parent[node]] == index) continue;
      passed += retained_.bytes[node];
      if (2 * passed >= group.bytes) return node;
    }
    return group.largest;
  }

  /// For many small objects that several structures share. A thread is only the way to what it keeps.
  FoundHolder holder_for(const ClassTree::Group& group, std::uint32_t index) const {
    const Node shown = typical_member(group, index);
    FoundHolder found = holder_at(shown, group.bytes);
    found.holder.count = static_cast<std::int64_t>(group.count);
    if (group.kind >= objects_.shapes.size() || !objects_.shapes[group.kind].is_thread) return found;
    const std::uint64_t usual = retained_.bytes[shown];
    const auto inner = gathering_places(retained_, kinds_, shown, usual / 2);
    if (inner.empty()) return found;
    found = holder_at(inner.begin()->first, group.bytes);
    // Threads that keep next to nothing have another job.
    found.holder.count = std::ranges::count_if(std::views::iota(Node{1}, retained_.tree.count), [&](Node node) {
      return retained_.kind[node] == group.kind && retained_.bytes[node] >= usual / 10;
    });
    return found;
  }

  const Objects& objects_;
  const Retained& retained_;
  std::vector<KindTraits> kinds_;
  std::uint64_t least_;
  Array<std::uint32_t> group_of_;
};

}  // namespace

Holders holders_in(const Objects& objects, Retained retained, std::int64_t queued_finalizers) {
  Holders holders = HolderSearch{objects, retained}.run();
  for (FoundHolder& found : holders.found) {
    if (queued_finalizers >= long_finalizer_queue &&
        found.holder.type.find("java.lang.ref.Finalizer") != std::string::npos) {
      found.holder.kind = HolderKind::finalizer_queue;
      found.holder.elements = queued_finalizers;
    }
  }
  for (FoundHolder& loaders : repeated_loaders(objects, retained)) {
    std::erase_if(holders.found, [&](const FoundHolder& each) { return each.holder.type == loaders.holder.type; });
    holders.found.push_back(std::move(loaders));
  }
  for (FoundHolder& found : holders.found)
    found.node = static_cast<Node>(std::ranges::find(retained.tree.number, found.node) - retained.tree.number.begin());
  return holders;
}

}  // namespace gcmeter::sources::heap_dump
