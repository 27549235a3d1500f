#pragma once

#include <cstdint>
#include <string>
#include <system_error>

#include "meter/jfr/chunk_file.hpp"
#include "meter/recorder.hpp"

namespace gcmeter::detail::jfr {

/// Moves a recorder's events to a file. For one thread at a time.
class Recording {
 public:
  Recording(Recorder& recorder, const Options& options);

  /// After the first error, or once the file is at its cap, events are only counted as dropped.
  void flush(const CpuReading& cpu);
  void close(const CpuReading& cpu);

  std::error_code error() const { return error_; }

 private:
  void encode(std::monostate /*nothing*/) {}
  void encode(const PhaseEvent& event);
  void encode(const WorkerEvent& event);
  void encode(const CycleEvent& event);
  void encode(const HeapEvent& event);
  void encode(const StallEvent& event);
  void encode(const CpuReading& cpu);
  bool write_pending(std::uint64_t reserve);
  void update_header();
  std::int64_t ticks(std::int64_t monotonic) const { return monotonic - began_ns_; }

  Recorder& recorder_;
  ChunkFile file_;
  std::uint64_t max_bytes_;
  std::int64_t began_ns_ = 0;
  std::int64_t next_cpu_ns_ = 0;
  std::uint64_t dropped_field_ = 0;
  std::int64_t dropped_written_ = 0;
  std::string pending_;
  bool full_ = false;
  std::error_code error_;
};

}  // namespace gcmeter::detail::jfr
