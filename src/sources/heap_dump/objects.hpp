#pragma once

#include <optional>

#include "sources/heap_dump/addresses.hpp"

namespace gcmeter::sources::heap_dump {

/// What is the same for all objects of a class.
struct Shape {
  struct Field {
    std::uint32_t offset = 0;  ///< In the file's record.
    Id name = 0;
  };

  const ClassInfo* info = nullptr;  ///< Null for an array of primitives, and for a class that the dump lacks.
  std::string name{};
  std::vector<Field> strong{};  ///< Without the referent of a soft, weak, final or phantom reference.
  std::uint64_t references = 0;
  std::uint64_t primitive_bytes = 0;
  std::uint64_t record_bytes = 0;
  bool is_permanent = true;  ///< Otherwise its objects keep it, and through it its loader.
  bool is_loader = false;
  bool is_thread = false;
};

/// The objects of a dump, with their classes and their strong references.
class Objects {
 public:
  /// The index of a `Shape`.
  using Kind = std::uint32_t;

  /// The bytes must outlive it. It throws `InputError`.
  explicit Objects(std::string_view bytes);

  /// A class's own object has the kind of that class.
  Kind kind_of(const Object& object) const {
    if (object.kind == Object::Kind::primitives) return object.element_type;
    const auto found = kinds_.find(object.type);
    return found == kinds_.end() ? 0 : found->second;
  }
  std::optional<Kind> kind_named(std::string_view name) const;
  /// Where the record has that field, and its type. Null if it has none.
  std::pair<const char*, std::uint8_t> field(const Object& object, std::string_view name) const;
  /// 0 if there is no such field.
  Id reference(const Object& object, std::string_view name) const;
  /// Whether it is the JDK's reference to an object that is dead and waits for its finalizer.
  bool awaits_finalizer(const Object& object, Kind kind) const {
    return kind == finalizer_ && object.kind == Object::Kind::instance && object.length == shapes[kind].record_bytes &&
           file.id_at(object.data + queued_at_) != 0;
  }

  /// Calls `visit(worker, object, kind)` for all of them, from several threads.
  template <class Visit>
  void for_each(const Visit& visit) const {
    in_parallel(file.chunks.size(), [&](std::size_t worker, std::size_t item) {
      const std::string_view chunk = file.chunks[item];
      Object object;
      for (const char* at = chunk.begin(); at != chunk.end();) {
        if (file.next(at, chunk.end(), object)) visit(worker, object, kind_of(object));
      }
    });
  }

  /// Calls `visit(target, name)` for each strong reference that is not null. `name` is the id of a field's name, or 0.
  template <class Visit>
  void for_each_reference(const Object& object, Kind kind, const Visit& visit) const;

  Addresses addresses;
  DumpFile file;
  std::vector<Shape> shapes;

 private:
  void add_fields(Shape& shape);

  boost::unordered_flat_map<Id, Kind> kinds_;
  Kind finalizer_ = no_node;
  Shape::Field finalized_{};
  std::uint32_t queued_at_ = 0;
};

template <class Visit>
void Objects::for_each_reference(const Object& object, Kind kind, const Visit& visit) const {
  const Shape& shape = shapes[kind];
  const auto offer = [&visit](Id target, Id name) {
    if (target != 0) visit(target, name);
  };
  if (object.kind == Object::Kind::references) {
    for (std::size_t i = 0; i < object.length; ++i) offer(file.id_at(object.data + (i * file.id_size)), 0);
  } else if (object.kind == Object::Kind::instance && shape.info != nullptr) {
    if (object.length < shape.record_bytes) throw InputError{"the heap dump is damaged: an object lacks its fields"};
    for (const Shape::Field& field : shape.strong) offer(file.id_at(object.data + field.offset), field.name);
    if (awaits_finalizer(object, kind)) offer(file.id_at(object.data + finalized_.offset), finalized_.name);
  } else if (object.kind == Object::Kind::type && shape.info != nullptr) {
    for (const ClassInfo::Field& field : shape.info->statics) offer(field.value, field.name);
    for (const Id other : shape.info->others) offer(other, 0);
    offer(shape.info->parent, 0);
    offer(shape.info->loader, 0);
    return;
  }
  if (!shape.is_permanent) visit(object.type, 0);
}

}  // namespace gcmeter::sources::heap_dump
