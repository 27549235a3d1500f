#pragma once

#include <functional>

#include "sources/heap_dump/array.hpp"

namespace gcmeter::sources::heap_dump {

/// The references of each node. A target may be `no_node`.
struct Graph {
  Offsets<> first;
  Array<Node> targets;
};

/// The nodes that the roots reach, numbered from 1 in the order of a walk. Number 0 stands for the roots together.
struct Dominators {
  Array<Node> number;  ///< Of each node. 0 if it is not reached.
  Array<Node> parent;  ///< By number: that of its immediate dominator, which is always lower.
  Node count = 0;      ///< Of the numbers, with 0.
};

/// Collects the references that the walk has to look at again.
class BackReferences {
 public:
  BackReferences(const Array<Node>& number, Array<Node>& least, Array<Node>& left, const Offsets<>& first,
                 Array<Node>& sources)
      : number_{number}, least_{least}, left_{left}, first_{first}, sources_{sources} {}

  /// Several threads may call it at once.
  void add(Node from, Node to) const {
    const Node source = number_[from];
    const Node target = to == no_node ? 0 : number_[to];
    if (target == 0 || source <= target || least_[target] == 0) return;
    const Node left = std::atomic_ref{left_[target]}.fetch_sub(1, std::memory_order_relaxed);
    // A file that changes under us must not lead outside the list.
    if (const std::uint64_t place = first_[target] + left - 1; place < sources_.size()) sources_[place] = source;
  }

 private:
  const Array<Node>& number_;
  Array<Node>& least_;
  Array<Node>& left_;
  const Offsets<>& first_;
  Array<Node>& sources_;
};

/// The semi-NCA algorithm of Georgiadis and Tarjan, without recursion. So as not to hold the references in both
/// directions at once, it frees the graph, and has `give_again` add each of its references once more.
Dominators dominators_of(Graph graph, std::span<const Node> roots,
                         const std::function<void(const BackReferences&)>& give_again);

}  // namespace gcmeter::sources::heap_dump
