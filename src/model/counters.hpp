#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

namespace gcmeter::model {

/// The counters of one hsperfdata file at one moment.
struct Counters {
  using Value = std::variant<std::int64_t, std::string, std::vector<std::int64_t>>;

  std::map<std::string, Value, std::less<>> values{};
  /// What is wrong with the file. `values` then holds the counters that precede the damage.
  std::optional<std::string> damage{};

  std::optional<std::int64_t> number(std::string_view name) const { return find<std::int64_t>(name); }
  std::optional<std::string> text(std::string_view name) const { return find<std::string>(name); }

 private:
  template <class T>
  std::optional<T> find(std::string_view name) const {
    const auto found = values.find(name);
    if (found == values.end() || !std::holds_alternative<T>(found->second)) return std::nullopt;
    return std::get<T>(found->second);
  }
};

}  // namespace gcmeter::model
