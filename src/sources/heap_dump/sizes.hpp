#pragma once

#include "sources/heap_dump/objects.hpp"

namespace gcmeter::sources::heap_dump {

/// The sizes that objects had in the JVM. A dump does not state them, but most objects end where the next one begins,
/// so their addresses show the layout.
class Sizes {
 public:
  /// The objects must outlive it.
  explicit Sizes(const Objects& objects);

  std::uint64_t of(const Object& object, Objects::Kind kind) const {
    if (object.kind == Object::Kind::instance) return of_instances_[kind];
    return object.kind == Object::Kind::type ? of_classes_[kind] : of_array(object, layout_);
  }
  /// "12-byte headers, 4-byte references, aligned to 8 bytes"
  std::string description() const;

 private:
  struct Layout {
    std::uint64_t before_elements;
    std::uint64_t reference;

    /// An array's length follows the header, and up to JDK 21 a header of 16 bytes has padding after that.
    std::uint64_t header() const { return std::min<std::uint64_t>(before_elements - 4, 16); }
  };

  std::uint64_t aligned(std::uint64_t size) const { return (size + alignment_ - 1) & ~(alignment_ - 1); }
  std::uint64_t of_array(const Object& array, Layout layout) const {
    const bool has_references = array.kind == Object::Kind::references;
    return aligned(layout.before_elements +
                   (array.length * (has_references ? layout.reference : objects_.file.size_of(array.element_type))));
  }
  void add_classes();

  const Objects& objects_;
  std::uint64_t alignment_;
  Layout layout_{};
  std::vector<std::uint64_t> of_instances_;
  std::vector<std::uint64_t> of_classes_;
};

}  // namespace gcmeter::sources::heap_dump
