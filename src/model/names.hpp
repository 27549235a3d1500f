#pragma once

#include <array>
#include <functional>
#include <string>
#include <string_view>
#include <unordered_set>

#include "model/result.hpp"

namespace gcmeter::model {

/// A string that lives as long as its table. Equal names have the same address.
using Name = const std::string*;

/// The names of phases, causes and operations in all the inputs of one report.
class Names {
 public:
  static constexpr std::size_t most = 10'000;
  static constexpr std::size_t longest = 200;

  Names() = default;
  Names(const Names&) = delete;
  Names& operator=(const Names&) = delete;

  Name intern(std::string_view text) {
    text = text.substr(0, longest);
    if (text.empty()) return find_or_add(text);
    // Millions of events repeat a few names, and comparing is quicker than hashing.
    const auto byte = [text](std::size_t at) -> std::size_t { return static_cast<unsigned char>(text[at]); };
    Name& recent = recent_[((text.size() * 31) + (byte(0) * 7) + byte(text.size() - 1)) % recent_.size()];
    if (!recent || *recent != text) recent = find_or_add(text);
    return recent;
  }

 private:
  Name find_or_add(std::string_view text) {
    if (const auto known = names_.find(text); known != names_.end()) return &*known;
    if (names_.size() == most) throw InputError{"more than {} distinct names of phases and causes, the limit", most};
    return &*names_.emplace(text).first;
  }

  struct Hash : std::hash<std::string_view> {
    using is_transparent = void;
  };
  std::unordered_set<std::string, Hash, std::equal_to<>> names_;
  std::array<Name, 512> recent_{};
};

}  // namespace gcmeter::model
