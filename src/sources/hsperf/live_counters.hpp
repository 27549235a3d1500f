#pragma once

#include <optional>
#include <string>

#include "model/observation.hpp"
#include "sources/file.hpp"
#include "sources/hsperf/decode.hpp"
#include "sources/proc/address_space.hpp"
#include "sources/proc/process.hpp"

namespace gcmeter::sources::hsperf {

/// The counter file of a process. Once found it stays readable, and holds the final values after the process ends.
class LiveCounters {
 public:
  /// `files` is the result of `proc::read_mapped_files`. Does nothing once the file has been found.
  void find(const proc::Process& process, const std::optional<proc::MappedFiles>& files);
  bool found() const { return static_cast<bool>(file_); }

  const std::optional<proc::Mapping>& mapping() const { return mapping_; }
  File release() { return std::move(file_); }

  /// The current values, or why there are none.
  tl::expected<model::Counters, model::CountersGap> read() const;
  /// The same for the counters that are `wanted`. Where descriptors are short, the file is opened for each call.
  tl::expected<model::Counters, model::CountersGap> read_some(const proc::Process& process, Filter wanted);

 private:
  File file_;
  std::optional<proc::Mapping> mapping_;
  model::CountersGap gap_;
};

}  // namespace gcmeter::sources::hsperf
