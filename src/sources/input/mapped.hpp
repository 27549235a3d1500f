#pragma once

#include <string_view>

#include "sources/input/inputs.hpp"

namespace gcmeter::sources::input {

/// All of an input in memory, which the kernel reads in and drops again as it likes. What is not a plain file is first
/// copied to a temporary one that has no name. It throws `InputError`.
class Mapped {
 public:
  explicit Mapped(const Input& input);
  Mapped(const Mapped&) = delete;
  Mapped& operator=(const Mapped&) = delete;
  ~Mapped();

  std::string_view bytes() const { return bytes_; }

 private:
  std::string_view bytes_;
};

}  // namespace gcmeter::sources::input
