#pragma once

#include <type_traits>

#include "model/result.hpp"

namespace gcmeter {

/// For a failure that ends the command. `cli::main` prints the message, and chooses the exit status.
template <class T>
T or_throw(Result<T> result) {
  if (!result) throw InputError{"{}", result.error()};
  if constexpr (!std::is_void_v<T>) return std::move(*result);
}

}  // namespace gcmeter
