#pragma once

#include <cstdint>
#include <map>
#include <span>
#include <string>
#include <vector>

#include "sources/input/inputs.hpp"
#include "sources/untangle/tape.hpp"

namespace gcmeter::sources::untangle {

/// The lines of one file that have the same labels, as they came.
struct LabelledStream {
  std::string origin;
  TapePtr tape;
};

struct Streams {
  std::vector<LabelledStream> all{};
  std::map<std::uint32_t, std::string> hints{};         ///< By their hashes.
  std::vector<std::vector<model::Warning>> warnings{};  ///< For each file.
};

Streams deal_into_streams(std::span<const input::Input> inputs, Shelf& shelf);

}  // namespace gcmeter::sources::untangle
