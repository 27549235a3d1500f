#include "sources/heap_dump/paths.hpp"

#include <boost/locale/encoding_utf.hpp>

namespace gcmeter::sources::heap_dump {
namespace {

using RootKind = DumpFile::Root::Kind;

constexpr std::size_t longest_thread_name = 200;
constexpr std::size_t most_steps = 24;

const DumpFile::Root* thread_numbered(const DumpFile& file, std::uint32_t number) {
  const auto found = std::ranges::find_if(file.roots, [number](const DumpFile::Root& each) {
    return each.kind == RootKind::thread && each.thread == number;
  });
  return found == file.roots.end() ? nullptr : &*found;
}

}  // namespace

std::vector<Node> roots_of(const Objects& objects, bool with_locals) {
  std::vector<Node> roots;
  for (const Shape& shape : objects.shapes) {
    if (shape.info != nullptr && shape.is_permanent) roots.push_back(objects.addresses(shape.info->id));
  }
  for (const DumpFile::Root& root : objects.file.roots) {
    if (with_locals || root.kind != RootKind::local) roots.push_back(objects.addresses(root.object));
  }
  std::erase(roots, no_node);
  return roots;
}

Paths::Paths(const Objects& objects)
    : objects_{objects},
      records_{objects.addresses.count()},
      reached_from_{objects.addresses.count()},
      queue_{objects.addresses.count()} {
  objects.for_each([this](std::size_t, const Object& object, Objects::Kind) {
    records_[objects_.addresses(object.id)] = object.record;
  });
  for (const Node root : roots_of(objects, false)) reach(root, root);
}

void Paths::reach(Node node, Node from) {
  if (node == no_node || reached_from_[node] != 0) return;
  reached_from_[node] = from + 1;
  queue_[queued_++] = node;
}

std::vector<Node> Paths::nodes_to(Node target) {
  while (target != no_node && reached_from_[target] == 0) {
    if (searched_ < queued_) {
      const Node node = queue_[searched_++];
      const Object object = object_of(node);
      objects_.for_each_reference(object, objects_.kind_of(object),
                                  [&](Id id, Id) { reach(objects_.addresses(id), node); });
    } else if (!std::exchange(has_locals_, true)) {
      for (const Node root : roots_of(objects_)) reach(root, root);
    } else {
      return {};
    }
  }
  std::vector<Node> nodes;
  for (Node node = target; node != no_node && (nodes.empty() || nodes.back() != node); node = reached_from_[node] - 1)
    nodes.push_back(node);
  std::ranges::reverse(nodes);
  return nodes;
}

std::optional<Object> Paths::object_with(Id id) const {
  const Node node = objects_.addresses(id);
  return node == no_node ? std::nullopt : std::optional{object_of(node)};
}

/// Up to JDK 8 a string is an array of characters. Since then it has bytes, and says what they mean.
std::string Paths::name_of_thread(Id thread) const {
  const auto object = object_with(thread);
  const auto name = object ? object_with(objects_.reference(*object, "name")) : std::nullopt;
  if (!name) return "?";
  const auto array = name->kind == Object::Kind::primitives ? name : object_with(objects_.reference(*name, "value"));
  if (!array || array->kind != Object::Kind::primitives) return "?";
  const char* coder = objects_.field(*name, "coder").first;
  const std::size_t size = objects_.file.size_of(array->element_type);
  const std::size_t width = size == 2 || (coder != nullptr && *coder != 0) ? 2 : 1;
  std::u16string characters;
  for (std::size_t at = 0; at + width <= array->length * size && characters.size() < longest_thread_name; at += width) {
    const std::uint16_t pair =
        width == 2 ? big_endian<std::uint16_t>(array->data + at) : static_cast<std::uint8_t>(array->data[at]);
    characters += static_cast<char16_t>(width > size ? __builtin_bswap16(pair) : pair);
  }
  return boost::locale::conv::utf_to_utf<char>(characters);
}

std::string Paths::root_step(Node node) const {
  const Object object = object_of(node);
  if (object.kind == Object::Kind::type) return "";
  const DumpFile::Root* best = nullptr;
  for (const DumpFile::Root& root : objects_.file.roots) {
    if (root.object == object.id && (best == nullptr || root.kind < best->kind)) best = &root;
  }
  if (best == nullptr || best->kind == RootKind::other) return "the JVM itself";
  if (best->kind == RootKind::thread) return fmt::format("the thread \"{}\"", name_of_thread(object.id));
  const DumpFile::Root* thread = thread_numbered(objects_.file, best->thread);
  if (best->kind != RootKind::local || thread == nullptr) return "native code";
  const std::vector<std::string> stack = objects_.file.stack(thread->detail);
  return fmt::format("a local variable{} in the thread \"{}\"",
                     best->detail < stack.size() ? " of " + stack[best->detail] : "", name_of_thread(thread->object));
}

std::string Paths::step_between(Node from, Node to) const {
  const Object object = object_of(from);
  const Objects::Kind kind = objects_.kind_of(object);
  const std::string& type = objects_.shapes[kind].name;
  if (object.kind != Object::Kind::type && model::is_collection_class(type)) return "";
  const Id target = object_of(to).id;
  Id name = 0;
  objects_.for_each_reference(object, kind, [&](Id id, Id field) { name = id == target && name == 0 ? field : name; });
  if (name != 0) return fmt::format("{}.{}", type, objects_.file.text(name));
  return object.kind == Object::Kind::type ? "" : "the class " + type;
}

std::vector<std::string> Paths::steps_of(std::span<const Node> nodes) const {
  std::vector<std::string> steps;
  for (std::size_t i = 0; i < nodes.size(); ++i) {
    // The middle of a very long list is not looked at.
    if (i > 1000 && i + 1000 < nodes.size()) continue;
    std::string step = i == 0 ? root_step(nodes[0]) : step_between(nodes[i - 1], nodes[i]);
    if (!step.empty() && (steps.empty() || steps.back() != step)) steps.push_back(std::move(step));
  }
  if (steps.size() <= most_steps) return steps;
  *steps.erase(steps.begin() + (most_steps / 2), steps.end() - (most_steps / 2)) = "...";
  return steps;
}

std::vector<std::string> Paths::to(Node target) {
  const std::vector<Node> nodes = nodes_to(target);
  std::vector<std::string> steps = steps_of(nodes);
  if (const Object object = object_of(target); steps.empty() && object.kind == Object::Kind::type)
    steps.push_back("the static fields of " + objects_.shapes[objects_.kind_of(object)].name);
  // The key of a thread's entry is the ThreadLocal, and the application knows that by the field which has it.
  const auto entry = std::ranges::find_if(nodes, [this](Node node) {
    return objects_.shapes[objects_.kind_of(object_of(node))].name == "java.lang.ThreadLocal$ThreadLocalMap$Entry";
  });
  if (entry == nodes.end() || steps.empty()) return steps;
  const std::vector<std::string> to_key =
      steps_of(nodes_to(objects_.addresses(objects_.reference(object_of(*entry), "referent"))));
  const auto map = std::ranges::find_if(steps, [](const std::string& step) { return step.ends_with("hreadLocals"); });
  steps.insert(map == steps.end() ? map : map + 1,
               std::string{thread_local_step} + (to_key.empty() ? "no field any more" : to_key.back()));
  return steps;
}

/// The JVM adds the error's constructor to the stack of the thread that got it.
std::optional<model::FailedThread> Paths::failed_thread() const {
  constexpr std::size_t most_frames = 64;
  for (const DumpFile::Root& root : objects_.file.roots) {
    if (root.kind != RootKind::thread) continue;
    std::vector<std::string> stack = objects_.file.stack(root.detail);
    if (stack.empty() || stack.front() != "java.lang.OutOfMemoryError.<init>") continue;
    stack.erase(stack.begin());
    stack.resize(std::min(stack.size(), most_frames));
    return model::FailedThread{name_of_thread(root.object), std::move(stack)};
  }
  return std::nullopt;
}

}  // namespace gcmeter::sources::heap_dump
