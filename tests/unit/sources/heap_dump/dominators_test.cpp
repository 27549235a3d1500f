#include "sources/heap_dump/dominators.hpp"

#include <gmock/gmock.h>
#include <rapidcheck/gtest.h>

#include <set>

namespace gcmeter::sources::heap_dump {
namespace {

using References = std::vector<std::vector<Node>>;

Dominators dominators_for(const References& references, const std::vector<Node>& roots) {
  Array<std::uint32_t> counts{references.size() + 1};
  for (std::size_t node = 0; node < references.size(); ++node)
    counts[node] = static_cast<Node>(references[node].size());
  Graph graph{Offsets<>{std::move(counts)}, {}};
  graph.targets = Array<Node>{graph.first.total()};
  for (std::size_t node = 0; node < references.size(); ++node)
    std::ranges::copy(references[node], graph.targets.begin() + static_cast<std::ptrdiff_t>(graph.first[node]));
  return dominators_of(std::move(graph), roots, [&references](const BackReferences& back) {
    for (Node from = 0; from < references.size(); ++from) {
      for (const Node to : references[from]) back.add(from, to);
    }
  });
}

std::set<Node> reached_without(Node removed, const References& references, std::vector<Node> waiting) {
  std::set<Node> reached;
  while (!waiting.empty()) {
    const Node node = waiting.back();
    waiting.pop_back();
    if (node != removed && node != no_node && reached.insert(node).second)
      waiting.insert(waiting.end(), references[node].begin(), references[node].end());
  }
  return reached;
}

RC_GTEST_PROP(Dominators, AreTheNodesWithoutWhichAnotherIsLost, ()) {
  const auto below = [](Node limit) { return *rc::gen::resize(100, rc::gen::inRange<Node>(0, limit)); };
  const Node size = 1 + below(40);
  References references(size);
  for (Node count = below(3 * size); count > 0; --count) {
    const Node from = below(size);
    // Near neighbours make long paths, which random pairs seldom do.
    references[from].push_back(
        *rc::gen::element(below(size), (from + 1) % size, (from + 1 + below(3)) % size, no_node));
  }
  const std::vector roots{below(size), *rc::gen::element<Node>(0, below(size))};
  const Dominators tree = dominators_for(references, roots);
  const std::set<Node> all = reached_without(no_node, references, roots);
  RC_ASSERT(tree.count == all.size() + 1);
  for (const Node above : all) {
    const std::set<Node> without = reached_without(above, references, roots);
    for (const Node node : all) {
      Node up = tree.number[node];
      while (up > tree.number[above]) up = tree.parent[up];
      RC_ASSERT((up == tree.number[above]) == !without.contains(node));
    }
  }
}

/// A walk that recursed would overflow its stack, and a plain climb would take the square of the length.
TEST(Dominators, ALongListWhoseItemsAreAlsoInAnArray) {
  constexpr Node length = 300'000;
  References references(2 + (2 * std::size_t{length}));
  references[0] = {2, 1};
  for (Node link = 2; link < 2 + length; ++link) {
    references[link] = {link + 1 < 2 + length ? link + 1 : no_node, link + length};
    references[1].push_back(link + length);
  }
  const Dominators tree = dominators_for(references, {0});
  EXPECT_EQ(tree.parent[tree.number[1 + length]], tree.number[length]);
  EXPECT_EQ(tree.parent[tree.number[1 + (2 * std::size_t{length})]], tree.number[0]);
}

RC_GTEST_PROP(Offsets, CarryPastTheWidthOfTheirEntries, (const std::vector<std::uint8_t>& counts)) {
  Array<std::uint8_t> narrow{counts.size() + 1};
  std::ranges::copy(counts, narrow.begin());
  const Offsets<std::uint8_t> offsets{std::move(narrow)};
  std::uint64_t sum = 0;
  for (std::size_t node = 0; node < counts.size(); sum += counts[node++]) RC_ASSERT(offsets[node] == sum);
  RC_ASSERT(offsets.total() == sum);
}

}  // namespace
}  // namespace gcmeter::sources::heap_dump
