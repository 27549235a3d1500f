#pragma once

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

  Name intern(std::string_view text) {
    text = text.substr(0, longest);
    if (const auto known = names_.find(text); known != names_.end()) return &*known;
    if (names_.size() == most) throw InputError{"more than {} distinct names of phases and causes, the limit", most};
    return &*names_.emplace(text).first;
  }

 private:
  struct Hash : std::hash<std::string_view> {
    using is_transparent = void;
  };
  std::unordered_set<std::string, Hash, std::equal_to<>> names_;
};

}  // namespace gcmeter::model
