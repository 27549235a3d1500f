#include "sources/heap_dump/objects.hpp"

namespace gcmeter::sources::heap_dump {
namespace {

/// No real class comes near either.
constexpr int deepest_class = 1000;
constexpr std::size_t most_fields_in_all = 1U << 25U;

}  // namespace

Objects::Objects(std::string_view bytes) : addresses{bytes.size()}, file{bytes, [this](Id id) { addresses.add(id); }} {
  addresses.number();
  // The kind of an array of primitives is the type of its elements.
  for (const char* name :
       {"(unknown)", "", "", "", "boolean[]", "char[]", "float[]", "double[]", "byte[]", "short[]", "int[]", "long[]"})
    shapes.push_back({.name = name});
  std::ranges::sort(file.permanent_loaders);
  for (const ClassInfo& info : file.classes) {
    kinds_[info.id] = static_cast<Kind>(shapes.size());
    const bool is_permanent = info.loader == 0 || std::ranges::binary_search(file.permanent_loaders, info.loader);
    shapes.push_back({.info = &info, .name = info.name, .is_permanent = is_permanent});
  }
  std::size_t fields = 0;
  for (Shape& shape : shapes) {
    add_fields(shape);
    fields += shape.record_bytes / 4;
    if (fields > most_fields_in_all) throw InputError{"the heap dump is damaged: its classes have too many fields"};
  }
}

void Objects::add_fields(Shape& shape) {
  int depth = 0;
  for (const ClassInfo* type = shape.info; type != nullptr; type = shapes[kind_of({.type = type->parent})].info) {
    if (++depth > deepest_class) throw InputError{"the heap dump is damaged: a class is its own parent"};
    shape.is_loader |= type->name == "java.lang.ClassLoader";
    shape.is_thread |= type->name == "java.lang.Thread";
    const bool is_reference = type->name == "java.lang.ref.Reference";
    const bool is_finalizer = is_reference && shape.name == "java.lang.ref.Finalizer";
    for (const ClassInfo::Field& own : type->fields) {
      const Shape::Field field{static_cast<std::uint32_t>(shape.record_bytes), own.name};
      shape.record_bytes += file.size_of(own.type);
      if (own.type != reference_type) {
        shape.primitive_bytes += file.size_of(own.type);
        continue;
      }
      ++shape.references;
      const std::string_view name = is_reference ? file.text(own.name) : "";
      if (name != "referent" && name != "discovered") shape.strong.push_back(field);
      if (is_finalizer && name == "referent") finalized_ = field;
      // It is set once the reference has been queued.
      if (is_finalizer && name == "next") {
        queued_at_ = field.offset;
        finalizer_ = static_cast<Kind>(&shape - shapes.data());
      }
    }
  }
}

std::optional<Objects::Kind> Objects::kind_named(std::string_view name) const {
  const auto found = std::ranges::find(shapes, name, &Shape::name);
  return found == shapes.end() ? std::nullopt : std::optional{static_cast<Kind>(found - shapes.begin())};
}

std::pair<const char*, std::uint8_t> Objects::field(const Object& object, std::string_view name) const {
  std::pair<const char*, std::uint8_t> found{};
  const Shape& shape = shapes[kind_of(object)];
  if (object.kind != Object::Kind::instance || object.length < shape.record_bytes) return found;
  const char* at = object.data;
  // A subclass may have a field of the same name, and the one that is meant is the JDK's.
  for (const ClassInfo* type = shape.info; type != nullptr; type = shapes[kind_of({.type = type->parent})].info) {
    for (const ClassInfo::Field& own : type->fields) {
      if (file.text(own.name) == name) found = {at, own.type};
      at += file.size_of(own.type);
    }
  }
  return found;
}

Id Objects::reference(const Object& object, std::string_view name) const {
  const auto [at, type] = field(object, name);
  return type == reference_type ? file.id_at(at) : 0;
}

}  // namespace gcmeter::sources::heap_dump
