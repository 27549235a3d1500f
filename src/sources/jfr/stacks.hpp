#pragma once

#include <cstdint>
#include <string>
#include <unordered_map>
#include <vector>

#include "sources/jfr/cursor.hpp"
#include "sources/jfr/types.hpp"

namespace gcmeter::sources::jfr {

/// The stack traces of one chunk, with their methods and classes. Each is decoded only when it is asked for, so the
/// chunk and its types must last until `clear`.
class Stacks {
 public:
  static bool keeps(const Type& type);
  /// The cursor is at the entry's value.
  void add(const Type& type, std::uint64_t key, Cursor value) { entries_[&type].insert_or_assign(key, value); }
  void clear() { entries_.clear(); }

  /// As "java.util.ArrayList.grow", from the innermost on.
  std::vector<std::string> frames(const Type& trace, std::uint64_t key) const;
  /// As Java source has it: "byte[]" or "java.lang.String". Empty if it is unknown.
  std::string class_name(const Type& type, std::uint64_t key) const;

 private:
  /// Calls `visit` with each field of an entry and a cursor at it.
  template <class Visit>
  void for_each_field(const Type& type, std::uint64_t key, const Visit& visit) const;
  std::string symbol(const Type& type, std::uint64_t key) const;
  std::string method(const Type& type, std::uint64_t key) const;

  std::unordered_map<const Type*, std::unordered_map<std::uint64_t, Cursor>> entries_;
};

}  // namespace gcmeter::sources::jfr
