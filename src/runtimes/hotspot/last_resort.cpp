#include "runtimes/hotspot/last_resort.hpp"

#include <utility>

#include "runtimes/hotspot/triggers.hpp"

namespace gcmeter::runtimes::hotspot {

void LastResort::note(model::MemoryArea area, model::OutOfMemory::Evidence evidence) {
  sign_ = stronger(sign_, model::OutOfMemory{area, evidence, WallTime::from_ns(last_.end)});
}

void LastResort::add(const model::polled::Pause& pause) {
  if (!pause.is_collection) return;
  open_.end = pause.start + pause.duration;
  open_.fulls_for_the_heap += pause.is_full && is_for_the_heap(pause.trigger) ? 1 : 0;
  open_.is_for_metaspace |= motive_of(pause.trigger) == model::Motive::metaspace_last_resort;
  if (pause.capacity == 0) return;
  const std::int64_t left = pause.eden_after + pause.survivor_after + pause.old_after;
  open_.has_sizes = true;
  // Eden is left out, since any collection frees most of it.
  open_.freed_little = pause.is_full && left >= (pause.survivor_before + pause.old_before) * 3 / 4;
  // The heap would have grown if it could.
  open_.left_it_full = pause.is_full && left >= pause.capacity - (pause.capacity / 20);
}

void LastResort::add(const model::polled::Stop& stop) {
  // Of the stops that one reading found, it is a guess which had which pause, and only the last pause has sizes.
  if (open_.end == 0 || (stop.is_mean && !open_.has_sizes)) return;
  last_ = std::exchange(open_, {});
  if (last_.fulls_for_the_heap >= 2 && (last_.left_it_full || (last_.freed_little && !stop.is_mean)))
    note(model::MemoryArea::heap, model::OutOfMemory::Evidence::possible);
}

/// -XX:+ExitOnOutOfMemoryError and -XX:+CrashOnOutOfMemoryError end the JVM at once.
void LastResort::add_end(model::Ending ending, std::int64_t uptime) {
  using enum model::OutOfMemory::Evidence;
  constexpr std::int64_t longest_to_notice_an_end_ns = (model::polled::Sample::usual_seconds + 2) * 1'000'000'000;
  if (open_.end > 0) last_ = std::exchange(open_, {});
  if (ending == model::Ending::exited || ending == model::Ending::killed_for_memory ||
      uptime - last_.end > longest_to_notice_an_end_ns)
    return;
  const auto evidence = ending == model::Ending::killed ? inferred : possible;
  const bool was_in_vain = last_.left_it_full || last_.freed_little;
  if (last_.is_for_metaspace) return note(model::MemoryArea::metaspace, evidence);
  if (last_.fulls_for_the_heap >= 2 && was_in_vain) return note(model::MemoryArea::heap, evidence);
  // From JDK 23 the last resort of Serial is a single collection.
  if (ending == model::Ending::killed && last_.fulls_for_the_heap >= (was_in_vain ? 1 : 2))
    note(model::MemoryArea::heap, possible);
}

}  // namespace gcmeter::runtimes::hotspot
