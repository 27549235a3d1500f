#pragma once

#include "model/heap_contents.hpp"
#include "sources/heap_dump/dominators.hpp"
#include "sources/heap_dump/objects.hpp"

namespace gcmeter::sources::heap_dump {

/// The dominator tree, with the figures of each number.
struct Retained {
  Dominators tree;
  Array<std::uint64_t> bytes;
  /// The index of its shape. The object of a class has that of the class, plus the number of shapes.
  Array<Objects::Kind> kind;
};

struct FoundHolder {
  model::Holder holder;  ///< It has no path yet.
  Node node = no_node;   ///< Where that leads.
};

struct Holders {
  std::vector<FoundHolder> found{};
  std::vector<model::Dominated> tree;
  std::int64_t reachable = 0;
};

/// Finds the places where memory gathers. `queued_finalizers` is the number of objects that wait for theirs.
Holders holders_in(const Objects& objects, Retained retained, std::int64_t queued_finalizers);

}  // namespace gcmeter::sources::heap_dump
