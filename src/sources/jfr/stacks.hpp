#pragma once

#include <cstdint>
#include <optional>
#include <set>
#include <string>
#include <unordered_map>

#include "sources/jfr/cursor.hpp"
#include "sources/jfr/types.hpp"

namespace gcmeter::sources::jfr {

/// The stack traces of one chunk, with their methods and classes. Each is decoded when it is first asked for, so the
/// chunk and its types must last until `clear`. The results last as long.
class Stacks {
 public:
  static bool keeps(const Type& type);
  /// The cursor is at the entry's value.
  void add(const Type& type, std::uint64_t key, Cursor value) { entries_[&type].insert_or_assign(key, Entry{value}); }
  void clear() {
    entries_.clear();
    kept_.clear();
    decoded_bytes_ = 0;
  }
  const std::string* keep(std::string text) { return &*kept_.insert(std::move(text)).first; }

  /// A line for each method, such as "java.util.ArrayList.grow", from the innermost on.
  const std::string& frames(const Type& trace, std::uint64_t key);
  /// As Java source has it: "byte[]" or "java.lang.String". Empty if it is unknown.
  const std::string& class_name(const Type& type, std::uint64_t key);
  /// A line for each field by which a sampled object is reached, from the root on. Collections are left out.
  std::string referrers(const Type& object, std::uint64_t key);

 private:
  struct Link {
    const Type* type;
    std::uint64_t key;
  };
  struct Entry {
    Cursor value;
    std::optional<std::string> text{};
  };

  /// The text of an entry. `visit` makes it, from each field and a cursor at that.
  template <class Visit>
  const std::string& text_of(const Type& type, std::uint64_t key, const Visit& visit);
  /// The entry that a field of this one names.
  std::optional<Link> follow(const Link& from, std::string_view name) const;
  std::string described_class(const Link& object) const;
  const std::string& symbol(const Type& type, std::uint64_t key);
  /// Empty for one that the JVM hides.
  const std::string& method(const Type& type, std::uint64_t key);

  std::unordered_map<const Type*, std::unordered_map<std::uint64_t, Entry>> entries_;
  std::set<std::string> kept_;
  std::size_t decoded_bytes_ = 0;
};

}  // namespace gcmeter::sources::jfr
