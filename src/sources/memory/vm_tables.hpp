#pragma once

#include <initializer_list>
#include <map>
#include <string>
#include <string_view>

#include "sources/memory/memory.hpp"

namespace gcmeter::sources::memory {

/// The tables in which libjvm describes its own structures. Every call throws `Unreadable` for what is not there.
class VmTables {
 public:
  /// `library` is where libjvm is mapped.
  VmTables(const Memory& memory, Address library);

  /// The offset of a field, the address of a static one, the size of a type or the value of a constant. Releases differ
  /// in names, and the first that is known counts.
  std::uint64_t operator()(std::initializer_list<std::string_view> names) const { return find(names).value; }
  std::uint64_t operator()(std::string_view name) const { return find({name}).value; }
  /// Of a field.
  const std::string& type_of(std::initializer_list<std::string_view> names) const { return find(names).type; }
  bool has(std::string_view name) const { return entries_.contains(name); }

 private:
  struct Entry {
    std::uint64_t value = 0;
    std::string type{};
  };

  const Entry& find(std::initializer_list<std::string_view> names) const;

  std::map<std::string, Entry, std::less<>> entries_;
};

}  // namespace gcmeter::sources::memory
