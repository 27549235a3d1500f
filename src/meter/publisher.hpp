#pragma once

#include <sys/types.h>

#include <atomic>
#include <mutex>
#include <optional>
#include <system_error>

#include "meter/hsperf/counter_file.hpp"
#include "meter/jfr/recording.hpp"
#include "meter/recorder.hpp"

namespace gcmeter::detail {

/// All of a meter's I/O. Even the counters are written only here, since a store into a mapped file can wait for the
/// disk. In a forked child it does nothing.
class Publisher {
 public:
  /// The last two close the files. At `exit` it gives up on a flush that another thread began and, being suspended, may
  /// never finish.
  enum class Occasion : std::uint8_t { flush, shutdown, exit };

  Publisher(Recorder& recorder, const Options& options);

  std::error_code write(Occasion occasion);

  bool has_files() const { return has_files_; }
  /// These two do not lock.
  std::error_code hsperfdata_error() const { return hsperfdata_error_; }
  std::error_code jfr_error() const { return {jfr_errno_, std::generic_category()}; }

 private:
  Recorder& recorder_;
  const pid_t owner_ = ::getpid();
  std::timed_mutex mutex_;
  std::string counters_path_;
  const bool has_files_;
  std::optional<CounterFile> counters_;
  std::optional<jfr::Recording> recording_;
  std::error_code hsperfdata_error_;
  std::atomic<int> jfr_errno_ = 0;
};

}  // namespace gcmeter::detail
