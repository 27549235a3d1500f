#include "meter/publisher.hpp"

#include "meter/hsperf/counters.hpp"

namespace gcmeter::detail {

Publisher::Publisher(Recorder& recorder, const Options& options) : recorder_{recorder} {
  if (!options.jfr_path.empty()) jfr_errno_ = recording_.emplace(recorder, options).error().value();
  if (!options.hsperfdata) return;
  CounterFile& counters = counters_.emplace();
  hsperfdata_error_ = counters.create();
  if (hsperfdata_error_) {
    counters_.reset();
    return;
  }
  publish_constants(counters, recorder, options.runtime);
  publish_values(counters, recorder, recorder.cpu.read());
  counters.open_to_readers();
}

std::error_code Publisher::flush() {
  return write(false);
}

std::error_code Publisher::close() {
  return write(true);
}

std::error_code Publisher::write(bool last) {
  // Before the lock, which a thread that the child lacks may hold.
  if (::getpid() != owner_) return {};
  const std::lock_guard lock{mutex_};
  if (counters_ || recording_) {
    recorder_.cpu.update();
    const CpuReading cpu = recorder_.cpu.read();
    if (counters_) publish_values(*counters_, recorder_, cpu);
    if (counters_ && last) counters_->remove();
    if (recording_) {
      last ? recording_->close(cpu) : recording_->flush(cpu);
      jfr_errno_ = recording_->error().value();
    }
  }
  if (last) {
    counters_.reset();
    recording_.reset();
  }
  return jfr_errno_ != 0 ? jfr_error() : hsperfdata_error_;
}

}  // namespace gcmeter::detail
