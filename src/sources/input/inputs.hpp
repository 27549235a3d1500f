#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "model/profile.hpp"
#include "sources/input/stream.hpp"

namespace gcmeter::sources::input {

inline constexpr std::size_t most_inputs = 10'000;

/// One file's content, decompressed, and with text in UTF-8.
struct Input {
  std::string name{};
  bool from_archive = false;
  /// Every call starts again.
  std::function<std::shared_ptr<Stream>()> open{};
  std::string plain_path{};  ///< Set if a regular file has the content, with no packing.
};

/// "-" is standard input. The members of archives and what comes from a pipe are spooled. It throws
/// `InputError`.
std::vector<Input> find_inputs(std::span<const std::string> paths, std::vector<model::Warning>& warnings);

/// Runs an action, and puts the input's name before the message of an `InputError`.
void naming_errors(const std::string& name, const std::function<void()>& action);

/// `damage` is that of a stream that has been read to its end.
void warn_of_damage(const std::string& name, const std::optional<std::string>& damage,
                    std::vector<model::Warning>& warnings);

}  // namespace gcmeter::sources::input
