#pragma once

#include <optional>
#include <string>

#include "model/observation.hpp"
#include "sources/file.hpp"
#include "sources/hsperf/decode.hpp"
#include "sources/memory/jvm_memory.hpp"
#include "sources/proc/address_space.hpp"
#include "sources/proc/process.hpp"

namespace gcmeter::sources::hsperf {

/// The counters of a process. A file stays readable once found, and holds the final values after the process ends.
/// Those in memory are then as they were last read.
class LiveCounters {
 public:
  /// `files` is the result of `proc::read_mapped_files`. Does nothing once the file has been found.
  void find(const proc::Process& process, const std::optional<proc::MappedFiles>& files);
  /// For a JVM that has no file which we can open.
  void find_inside(std::shared_ptr<const memory::JvmMemory> jvm);
  bool found() const { return file_ || jvm_; }
  /// Whether the process has removed its file, as a JVM does when it exits in order.
  std::optional<bool> is_removed() const;

  const std::optional<proc::Mapping>& mapping() const { return mapping_; }
  File release() { return std::move(file_); }

  /// The current values, or why there are none.
  tl::expected<model::Counters, model::CountersGap> read() const;
  /// The same for the counters that are `wanted`. Where descriptors are short, the file is opened for each call.
  tl::expected<model::Counters, model::CountersGap> read_some(const proc::Process& process, Filter wanted);

  /// The bytes that are in use, while it is `found`.
  Result<std::string> image() const;
  bool read_at(std::size_t offset, std::span<char> bytes) const;

 private:
  std::shared_ptr<const memory::JvmMemory> jvm_;
  memory::Address address_ = 0;
  mutable std::string last_image_;
  File file_;
  std::optional<proc::Mapping> mapping_;
  model::CountersGap gap_;
};

}  // namespace gcmeter::sources::hsperf
