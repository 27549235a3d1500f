#pragma once

#include <optional>
#include <string_view>

#include "model/profile.hpp"

namespace gcmeter::sources::hotspot_log {

/// The table that JDK 26 prints at exit under -Xlog:cpu.
class CpuReport {
 public:
  /// False if the line is not part of it.
  bool add(std::string_view text);
  /// Nothing unless the table was whole.
  const std::optional<model::Cpu>& cpu() const { return cpu_; }

 private:
  bool open_ = false;
  std::optional<CpuTime> process_;
  std::vector<model::CpuGroup> groups_;
  std::optional<model::Cpu> cpu_;
};

}  // namespace gcmeter::sources::hotspot_log
