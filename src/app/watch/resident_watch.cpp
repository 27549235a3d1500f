#include "app/watch/resident_watch.hpp"

#include <ctime>

#include "app/watch/sampler.hpp"
#include "model/sizes.hpp"
#include "runtimes/hotspot/counters.hpp"
#include "runtimes/hotspot/heap_counters.hpp"

namespace gcmeter::app {
namespace {

Span own_cpu_time() {
  timespec time{};
  ::clock_gettime(CLOCK_THREAD_CPUTIME_ID, &time);
  return std::chrono::seconds{time.tv_sec} + Span{time.tv_nsec};
}

sources::resident::Reader::Subject subject_of(const Sampler& sampler) {
  return {sampler.identity().jvm, sampler.may_read_memory(), sampler.memory()};
}

}  // namespace

bool ResidentWatch::wants_split(std::int64_t size, Instant now) const {
  if (pace_.depth == Depth::cheap) return false;
  if (!split_at_) return true;
  const std::int64_t change = size - size_at_split_;
  const std::int64_t room = room_at_split_.value_or(INT64_MAX / 2);
  const bool is_near_limit = room - change < limit().value_or(0) / 4;
  const std::int64_t step = std::max(8 * model::mebibyte, std::min(size_at_split_ / 10, room / 4));
  const Span since = now - *split_at_;
  return since >= cost_ * pace_.rest / (is_near_limit ? 10 : 1) &&
         (std::abs(change) >= step || since >= pace_.period / (is_near_limit ? 5 : 1));
}

std::optional<model::Memory> ResidentWatch::split(const sources::proc::Process& process, const Sampler& sampler,
                                                  std::int64_t size) {
  const Span before = own_cpu_time();
  auto subject = subject_of(sampler);
  if (const auto counters = subject.is_jvm && !subject.jvm ? sampler.counters.read() : model::Counters{})
    subject.max_heap = runtimes::hotspot::heap_of(*counters, runtimes::hotspot::collector_of(*counters)).max;
  // G1 adds a few bytes to each of its counters.
  if (subject.max_heap) *subject.max_heap -= *subject.max_heap % 1024;
  auto memory = reader_.read(process, subject, pace_.depth);
  cost_ = own_cpu_time() - before;
  split_at_ = Clock::now();
  size_at_split_ = size;
  room_at_split_.reset();
  if (memory && memory->limit && memory->container) room_at_split_ = *memory->limit - memory->container->held();
  return memory;
}

std::optional<model::Memory> ResidentWatch::glance(const sources::proc::Process& process, const Sampler& sampler) {
  return reader_.read(process, subject_of(sampler), Depth::cheap);
}

}  // namespace gcmeter::app
