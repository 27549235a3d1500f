#pragma once

#include <fmt/format.h>
#include <tl/expected.hpp>

#include <stdexcept>
#include <string>
#include <utility>

namespace gcmeter {

/// A value, or a message for the user that names the cause.
template <class T>
using Result = tl::expected<T, std::string>;

template <class... Args>
tl::unexpected<std::string> failure(fmt::format_string<Args...> format, Args&&... args) {
  return tl::unexpected<std::string>{fmt::format(format, std::forward<Args>(args)...)};
}

/// Thrown from deep inside a reader, for input that is unusable or past a limit.
class InputError : public std::runtime_error {
 public:
  template <class... Args>
  explicit InputError(fmt::format_string<Args...> format, Args&&... args)
      : std::runtime_error{fmt::format(format, std::forward<Args>(args)...)} {}
};

}  // namespace gcmeter
