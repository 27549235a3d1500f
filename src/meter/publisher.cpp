#include "meter/publisher.hpp"

#include "meter/hsperf/counters.hpp"

namespace gcmeter::detail {
namespace {

/// A thread that was cancelled in a write would unwind through the C API.
class Uncancellable : Pinned {
 public:
  Uncancellable() { ::pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &before_); }
  ~Uncancellable() { ::pthread_setcancelstate(before_, nullptr); }

 private:
  int before_ = 0;
};

}  // namespace

Publisher::Publisher(Recorder& recorder, const Options& options)
    : recorder_{recorder}, has_files_{options.hsperfdata || !options.jfr_path.empty()} {
  const Uncancellable guard;
  if (!options.jfr_path.empty()) jfr_errno_ = recording_.emplace(recorder, options).error().value();
  if (!options.hsperfdata) return;
  CounterFile& counters = counters_.emplace();
  hsperfdata_error_ = counters.create();
  if (hsperfdata_error_) {
    counters_.reset();
    return;
  }
  counters_path_ = counters.path();
  publish_constants(counters, recorder, options);
  publish_values(counters, recorder, recorder.cpu.read());
  counters.open_to_readers();
}

std::error_code Publisher::write(Occasion occasion) {
  if (!has_files_) return {};
  // Before the lock, which a thread that the child lacks may hold.
  if (::getpid() != owner_) return make_error_code(std::errc::operation_not_permitted);
  const Uncancellable guard;
  std::unique_lock lock{mutex_, std::defer_lock};
  if (occasion != Occasion::exit) {
    lock.lock();
  } else if (!lock.try_lock_until(std::chrono::system_clock::now() + std::chrono::seconds{1})) {
    ::unlink(counters_path_.c_str());
    return make_error_code(std::errc::timed_out);
  }
  const bool is_last = occasion != Occasion::flush;
  if (counters_ || recording_) {
    recorder_.cpu.update();
    const CpuReading cpu = recorder_.cpu.read();
    if (counters_) publish_values(*counters_, recorder_, cpu);
    if (counters_ && is_last) counters_.reset();
    if (recording_) {
      is_last ? recording_->close(cpu) : recording_->flush(cpu);
      jfr_errno_ = recording_->error().value();
    }
  }
  if (is_last) recording_.reset();
  return jfr_errno_ != 0 ? jfr_error() : hsperfdata_error_;
}

}  // namespace gcmeter::detail
