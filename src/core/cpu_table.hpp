#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <string>

#include "core/time.hpp"

namespace gcmeter::core {

struct CpuRow {
  std::size_t depth = 0;
  std::string label{};
  std::optional<CpuTime> time{};  ///< Dashes when unknown.
};

/// A table in seconds, percent of the process and CPUs used, within 80 columns. The first row is the process.
std::string cpu_table(std::span<const CpuRow> rows, std::optional<WallTime> wall);

}  // namespace gcmeter::core
