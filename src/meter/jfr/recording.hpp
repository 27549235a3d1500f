#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>
#include <string>
#include <system_error>

#include "meter/jfr/rolling_file.hpp"
#include "meter/recorder.hpp"

namespace gcmeter::detail::jfr {

/// Moves a recorder's events to files. For one thread at a time.
class Recording {
 public:
  Recording(Recorder& recorder, const Options& options);

  /// What cannot be written is counted as dropped, and the next flush tries again.
  void flush(const CpuReading& cpu);
  void close(const CpuReading& cpu);

  std::error_code error() const { return error_; }

 private:
  void encode(std::monostate /*nothing*/) {}
  void encode(const PhaseEvent& event);
  void encode(const WorkerEvent& event);
  void encode(const CycleEvent& event);
  void encode(const HeapEvent& event);
  void encode(const MemoryEvent& event);
  void encode(const PoolEvent& event);
  void encode(const StallEvent& event);
  std::string cpu_events(const CpuReading& cpu) const;
  std::string opening_events(const CpuReading& cpu) const;
  std::error_code begin_file(const CpuReading& cpu);
  std::error_code write_pending(const CpuReading& cpu);
  void update_header();
  /// A time that the host gives may be before the meter was made.
  std::int64_t ticks(std::int64_t monotonic) const {
    return std::max<std::int64_t>(monotonic - recorder_.created_ns, 0);
  }

  Recorder& recorder_;
  const Options options_;
  const std::string metadata_;
  RollingFile files_;
  std::int64_t origin_epoch_ns_ = 0;
  std::optional<std::int64_t> file_began_ns_;
  std::int64_t next_cpu_ns_ = 0;
  std::uint64_t losses_field_ = 0;
  std::int64_t dropped_before_file_ = 0;
  std::int64_t dropped_written_ = 0;
  std::string pending_;
  std::error_code error_;
  std::error_code reason_for_drops_;
};

}  // namespace gcmeter::detail::jfr
