#include "sources/heap_dump/dominators.hpp"

namespace gcmeter::sources::heap_dump {
namespace {

/// Numbers the nodes depth first, and gives each number that of the node from which it was reached.
void walk(const Graph& graph, std::span<const Node> roots, Dominators& tree) {
  struct Visit {
    Node node;
    std::uint32_t done;
  };
  // Only the pages that a deep walk uses become resident.
  Array<Visit> path{tree.number.size() + 1};
  std::size_t depth = 0;
  const auto enter = [&](Node node, Node from) {
    tree.parent[tree.number[node] = tree.count++] = from;
    path[depth++] = {node, 0};
  };
  tree.count = 1;
  for (const Node root : roots) {
    if (tree.number[root] == 0) enter(root, 0);
    while (depth > 0) {
      Visit& visit = path[depth - 1];
      const std::uint64_t begin = graph.first[visit.node];
      const std::uint64_t end = graph.first[visit.node + std::size_t{1}];
      std::uint64_t edge = begin + visit.done;
      while (edge < end && (graph.targets[edge] == no_node || tree.number[graph.targets[edge]] != 0)) ++edge;
      const Node from = tree.number[visit.node];
      visit.done = static_cast<std::uint32_t>(edge + 1 - begin);
      if (edge + 1 >= end) --depth;
      if (edge < end) enter(graph.targets[edge], from);
    }
  }
}

/// Calls `visit(source, target)` with the numbers of each reference between nodes that were reached.
template <class Visit>
void for_each_reference(const Graph& graph, const Array<Node>& number, const Visit& visit) {
  constexpr std::size_t batch = 1U << 18U;
  in_parallel((number.size() + batch - 1) / batch, [&](std::size_t, std::size_t item) {
    for (std::size_t node = item * batch; node < std::min(number.size(), (item + 1) * batch); ++node) {
      if (number[node] == 0) continue;
      for (std::uint64_t edge = graph.first[node], end = graph.first[node + 1]; edge < end; ++edge) {
        if (graph.targets[edge] != no_node) visit(number[node], number[graph.targets[edge]]);
      }
    }
  });
}

/// For each number, the least that refers to it. Of the references from lower numbers, only that one matters.
Array<Node> least_sources(const Graph& graph, std::span<const Node> roots, const Dominators& tree) {
  Array<Node> least{tree.count};
  std::copy_n(tree.parent.begin(), tree.count, least.begin());
  for (const Node root : roots) least[tree.number[root]] = 0;
  for_each_reference(graph, tree.number, [&least](Node source, Node target) {
    const std::atomic_ref known{least[target]};
    for (Node seen = known.load(std::memory_order_relaxed);
         source < seen && !known.compare_exchange_weak(seen, source);) {
    }
  });
  return least;
}

/// Returns the semidominator of each number at the index after it, where its list of sources ended.
Array<Node> semidominators(const Dominators& tree, Array<Node> least, Offsets<> first, const Array<Node>& sources,
                           Array<Node> above) {
  std::copy_n(tree.parent.begin(), tree.count, above.begin());
  for (Node node = tree.count - 1; node > 0; --node) {
    Node semi = least[node];
    for (std::uint64_t edge = first[node], end = first[node + std::size_t{1}]; edge < end; ++edge) {
      // `least` of a finished node covers the path up to `above`, which is halved on the way.
      for (Node on = sources[edge]; on > node; on = above[on]) {
        if (const Node up = above[on]; up > node) {
          least[on] = std::min(least[on], least[up]);
          above[on] = above[up];
        }
        semi = std::min(semi, least[on]);
      }
    }
    first.low[node + std::size_t{1}] = least[node] = semi;
  }
  return std::move(first.low);
}

/// The dominator is the nearest of the parent's own that is not past the semidominator. Pointers that skip 2^k - 1
/// levels keep that search short on a long list.
void climb_to_dominators(Dominators& tree, const Array<Node>& semi) {
  const Array<Node> depth{tree.count};
  const Array<Node> skip{tree.count};
  for (Node node = 1; node < tree.count; ++node) {
    const Node limit = semi[node + std::size_t{1}];
    Node up = limit == 0 ? 0 : tree.parent[node];
    while (up > limit) up = skip[up] > limit ? skip[up] : tree.parent[up];
    tree.parent[node] = up;
    depth[node] = depth[up] + 1;
    const Node far = skip[up];
    skip[node] = depth[up] - depth[far] == depth[far] - depth[skip[far]] ? skip[far] : up;
  }
}

}  // namespace

Dominators dominators_of(Graph graph, std::span<const Node> roots,
                         const std::function<void(const BackReferences&)>& give_again) {
  const std::size_t nodes = graph.first.low.size() - 1;
  Dominators tree{Array<Node>{nodes}, Array<Node>{nodes + 1}};
  walk(graph, roots, tree);
  Array<Node> least = least_sources(graph, roots, tree);
  Array<Node> left{tree.count + std::size_t{1}};
  for_each_reference(graph, tree.number, [&](Node source, Node target) {
    if (source > target && least[target] != 0) std::atomic_ref{left[target]}.fetch_add(1, std::memory_order_relaxed);
  });
  graph = {};
  Array<Node> counts{left.size()};
  std::ranges::copy(left, counts.begin());
  Offsets<> first{std::move(counts)};
  Array<Node> sources{first.total()};
  give_again({tree.number, least, left, first, sources});
  const Array<Node> semi = semidominators(tree, std::move(least), std::move(first), sources, std::move(left));
  sources = {};
  climb_to_dominators(tree, semi);
  return tree;
}

}  // namespace gcmeter::sources::heap_dump
