#pragma once

#include <sys/types.h>

#include <cstddef>
#include <cstdint>
#include <map>
#include <string>
#include <string_view>
#include <system_error>

#include "core/files.hpp"
#include "formats/hsperf.hpp"
#include "gcmeter/detail/worker_table.hpp"

namespace gcmeter::detail {

/// This process's file in /tmp/hsperfdata_USER. A counter is added when it is first set. For one thread at a time.
class CounterFile : Pinned {
 public:
  using Units = formats::hsperf::Units;
  using Variability = formats::hsperf::Variability;

  CounterFile() = default;
  /// Removes the file, except in a forked child. Readers that have it open keep the last values.
  ~CounterFile();

  std::error_code create();
  const std::string& path() const { return path_; }
  /// Lets the JDK's tools in, once the first counters are there.
  void open_to_readers();

  void set(std::string_view name, std::int64_t value, Units units, Variability variability = Variability::monotonic);
  void set_constant(std::string_view name, std::string_view text);

 private:
  std::error_code map(const core::Descriptor& file);
  formats::hsperf::Prologue& prologue();
  /// Null if the file is full.
  void* append(std::string_view name, std::string_view value, Units units, Variability variability);

  std::string path_;
  char* memory_ = nullptr;
  pid_t owner_ = 0;
  std::size_t used_ = sizeof(formats::hsperf::Prologue);
  std::int32_t entries_ = 0;
  std::map<std::string, std::int64_t*, std::less<>> numbers_;
};

}  // namespace gcmeter::detail
