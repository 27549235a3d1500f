#pragma once

#include <map>

#include "model/heap_contents.hpp"
#include "sources/heap_dump/objects.hpp"

namespace gcmeter::sources::heap_dump {

/// The shortest strong paths from the roots, searched only as far as they are asked for. Of the application's data it
/// reads nothing but the names of threads.
class Paths {
 public:
  /// The objects must outlive it.
  explicit Paths(const Objects& objects);

  /// Its steps are a root, and then fields. A local variable is the root only where nothing else reaches the node.
  std::vector<std::string> to(Node target);
  std::optional<model::FailedThread> failed_thread() const;

 private:
  std::optional<Object> object_with(Id id) const;
  Object object_of(Node node) const { return objects_.file.object_at(records_[node]); }
  std::string name_of_thread(Id thread) const;
  std::string root_step(Node node) const;
  /// Empty for a step that is left out.
  std::string step_between(Node from, Node to) const;
  void reach(Node node, Node from);
  /// From the root on. Empty if the node is not reached.
  std::vector<Node> nodes_to(Node target);
  std::vector<std::string> steps_of(std::span<const Node> nodes) const;

  const Objects& objects_;
  Array<const char*> records_;
  Array<Node> reached_from_;  ///< Plus one. A root has itself.
  Array<Node> queue_;
  std::size_t queued_ = 0;
  std::size_t searched_ = 0;
  bool has_locals_ = false;
};

/// The objects that the JVM keeps, and the classes that it never unloads.
std::vector<Node> roots_of(const Objects& objects, bool with_locals = true);

inline constexpr std::string_view thread_local_step = "the thread local in ";

}  // namespace gcmeter::sources::heap_dump
