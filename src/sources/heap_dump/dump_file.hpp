#pragma once

#include <cstdint>
#include <cstring>
#include <string>
#include <string_view>
#include <unordered_map>
#include <utility>
#include <vector>

#include "model/result.hpp"

/// Heap dumps in the format HPROF, as HotSpot writes them.
namespace gcmeter::sources::heap_dump {

/// An object's id is its address.
using Id = std::uint64_t;

template <class Number>
Number big_endian(const char* at) {
  Number number;
  std::memcpy(&number, at, sizeof number);
  if constexpr (sizeof number == 2) return __builtin_bswap16(number);
  if constexpr (sizeof number == 4) return __builtin_bswap32(number);
  if constexpr (sizeof number == 8) return __builtin_bswap64(number);
}

struct ClassInfo {
  struct Field {
    Id name = 0;
    std::uint8_t type = 0;
    Id value = 0;  ///< Of a static reference.
  };

  Id id = 0;
  std::string name{};
  Id parent = 0;
  Id loader = 0;
  std::vector<Field> fields{};  ///< Its own, and not those of its parents.
  std::vector<Field> statics{};
  std::vector<Id> others{};  ///< What else it refers to.
};

/// One record of an object. It points into the file.
struct Object {
  enum class Kind : std::uint8_t { instance, references, primitives, type };

  Kind kind{};
  std::uint8_t element_type = 0;
  std::uint32_t length = 0;  ///< The bytes of an instance's fields, or the elements of an array.
  Id id = 0;
  Id type = 0;
  const char* data = nullptr;
  const char* record = nullptr;
};

inline constexpr std::uint8_t reference_type = 2;
inline constexpr std::uint8_t primitive_types = 12;

/// The structure of a dump, from one pass over it. All that throws, throws `InputError`.
class DumpFile {
 public:
  struct Root {
    enum class Kind : std::uint8_t { type, thread, native, local, other };
    Id object = 0;
    Kind kind{};
    std::uint32_t thread = 0;  ///< Its number.
    std::uint32_t detail = 0;  ///< The depth of a local's frame, or the number of a thread's stack.
  };
  struct Frame {
    Id method = 0;
    std::uint32_t type = 0;
  };

  /// The bytes must outlive it. `on_object` gets the id of each.
  template <class OnObject>
  DumpFile(std::string_view bytes, const OnObject& on_object);

  Id id_at(const char* at) const {
    return id_size == 8 ? big_endian<std::uint64_t>(at) : big_endian<std::uint32_t>(at);
  }
  /// Of a value in the file.
  std::size_t size_of(std::uint8_t type) const;
  std::string_view text(Id id) const;
  /// "java.util.ArrayList.grow", for each frame from the innermost on.
  std::vector<std::string> stack(std::uint32_t number) const;

  /// Reads the record at `at` and moves past it. False if it is not that of an object. It throws `CutShort` at `end`.
  bool next(const char*& at, const char* end, Object& object) const;
  Object object_at(const char* record) const;

  struct CutShort {};

  std::string_view bytes;
  std::size_t id_size = 8;
  std::int64_t epoch_ms = 0;
  bool is_cut = false;
  std::uint64_t objects = 0;
  std::vector<std::string_view> chunks;  ///< Whole records, in pieces that can be read at the same time.
  std::vector<ClassInfo> classes;
  std::vector<Root> roots;
  std::vector<Id> permanent_loaders;  ///< The JDK's own, whose classes are never unloaded.

 private:
  static constexpr std::size_t chunk_size = 4 << 20U;

  const char* read_header();
  /// Empty unless it is a part of the heap.
  std::string_view read_top_record(const char*& at);
  const char* skip_other(const char* at, const char* end) const;
  const char* read_class(const char* at, const char* end, ClassInfo* info) const;
  void note_other(const char* record, const char* end);
  bool is_permanent_loader(const Object& object) const {
    return object.kind == Object::Kind::instance && std::ranges::count(permanent_loader_types_, object.type) > 0;
  }
  void finish();

  std::unordered_map<Id, std::string_view> texts_;
  std::unordered_map<Id, Id> class_names_;
  std::unordered_map<std::uint32_t, Id> classes_by_number_;
  std::unordered_map<Id, Frame> frames_;
  std::unordered_map<std::uint32_t, std::string_view> stacks_;
  std::vector<Id> permanent_loader_types_;
  bool is_open_ = true;  ///< The end of the heap has yet to come.
};

inline std::size_t DumpFile::size_of(std::uint8_t type) const {
  static constexpr std::uint8_t sizes[primitive_types] = {0, 0, 0, 0, 1, 2, 4, 8, 1, 2, 4, 8};  // NOLINT(*-c-arrays)
  if (type == reference_type) return id_size;
  if (type >= primitive_types || sizes[type] == 0) throw InputError{"the heap dump is damaged: a field has no type"};
  return sizes[type];
}

[[gnu::always_inline]] inline bool DumpFile::next(const char*& at, const char* end, Object& object) const {
  constexpr char class_tag = 0x20;
  constexpr char instance_tag = 0x21;
  constexpr char references_tag = 0x22;
  constexpr char primitives_tag = 0x23;
  const char tag = *at;
  const auto room = static_cast<std::size_t>(end - at);
  const char* after_id = at + 1 + id_size + 4;
  std::size_t header = 1 + id_size + 8 + id_size;
  std::size_t size = 0;
  object.record = at;
  if (tag == instance_tag && room >= header) {
    object.kind = Object::Kind::instance;
    object.type = id_at(after_id);
    size = object.length = big_endian<std::uint32_t>(after_id + id_size);
  } else if (tag == references_tag && room >= header) {
    object.kind = Object::Kind::references;
    object.length = big_endian<std::uint32_t>(after_id);
    object.type = id_at(after_id + 4);
    size = object.length * id_size;
  } else if (header -= id_size - 1; tag == primitives_tag && room >= header) {
    object.kind = Object::Kind::primitives;
    object.length = big_endian<std::uint32_t>(after_id);
    object.element_type = static_cast<std::uint8_t>(after_id[4]);
    size = object.length * size_of(object.element_type);
  } else {
    at = skip_other(at, end);
    if (tag != class_tag) return false;
    object.kind = Object::Kind::type;
    object.id = object.type = id_at(object.record + 1);
    return true;
  }
  if (size > room - header) throw CutShort{};
  object.id = id_at(at + 1);
  object.data = at + header;
  at += header + size;
  return true;
}

template <class OnObject>
DumpFile::DumpFile(std::string_view file_bytes, const OnObject& on_object) : bytes{file_bytes} {
  for (const char* top = read_header(); top != bytes.end();) {
    const std::string_view heap = read_top_record(top);
    const char* chunk = heap.begin();
    const char* at = chunk;
    try {
      for (Object object; at != heap.end();) {
        const bool is_object = next(at, heap.end(), object);
        if (!is_object || object.kind == Object::Kind::type) note_other(object.record, at);
        if (!is_object) continue;
        ++objects;
        on_object(object.id);
        if (is_permanent_loader(object)) permanent_loaders.push_back(object.id);
        if (std::cmp_greater_equal(at - chunk, chunk_size)) chunks.emplace_back(std::exchange(chunk, at), at);
      }
    } catch (const CutShort&) {
      if (!is_cut) throw InputError{"the heap dump is damaged at byte {}: a record is too long", at - bytes.begin()};
    }
    if (chunk != at) chunks.emplace_back(chunk, at);
  }
  finish();
}

}  // namespace gcmeter::sources::heap_dump
