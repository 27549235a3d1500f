#pragma once

#include <optional>
#include <string>
#include <vector>

#include "sources/memory/vm_tables.hpp"

namespace gcmeter::sources::memory {

inline constexpr std::size_t longest_name = 1024;

struct ObjectLayout {
  bool compressed_references = false;
  bool compressed_classes = false;
  bool compact_headers = false;
};

/// Names have no control characters, and stray memory nearly always has.
std::string checked_name(std::string name);

/// Reads HotSpot's descriptions of classes, and the headers of objects. Every call may throw `Unreadable`.
class Metadata {
 public:
  /// Both must outlive it.
  Metadata(const Memory& memory, const VmTables& vm) : memory_{memory}, vm_{vm} {}

  Address follow(Address object, std::string_view field) const { return memory_.pointer(object + vm_(field)); }
  /// A class that the tables name, as in "class String".
  Address known(std::string_view name) const { return memory_.pointer(vm_(name)); }
  std::string symbol(Address address) const;
  std::string constant(Address pool, std::uint64_t index) const;
  bool has_name(Address type, std::string_view name) const;

  /// Of a field in the objects of a class, or of a static one in the object that mirrors the class.
  std::optional<std::uint64_t> offset_of(Address type, std::string_view field) const;
  /// Under ZGC, the result still has its colour.
  Address reference_at(Address field, ObjectLayout layout) const;
  Address class_of(Address object, ObjectLayout layout) const;

 private:
  /// The index of each name, and the offset.
  using Fields = std::vector<std::pair<std::uint64_t, std::uint64_t>>;

  Fields fields_in_rows(Address type) const;
  Fields fields_in_a_stream(Address type) const;
  Address widened(std::uint32_t narrow, const std::string& table, const std::string& group) const;

  const Memory& memory_;
  const VmTables& vm_;
};

}  // namespace gcmeter::sources::memory
