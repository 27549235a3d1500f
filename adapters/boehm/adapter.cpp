// Preloaded into a program that is linked with the Boehm collector, this publishes what the collector costs.
#define GC_THREADS
#define GC_NO_THREAD_REDIRECTS
#include <dlfcn.h>
#include <gc/gc.h>
#include <gcmeter/gcmeter.hpp>
#include <unistd.h>

#include <cerrno>
#include <cstdlib>
#include <tuple>

#include "markers.hpp"

namespace gcmeter::boehm {
namespace {

/// The adapter is loaded into programs without libgc too, so it cannot be linked with it.
template <class Function>
Function* find(const char* name) {
  return reinterpret_cast<Function*>(::dlsym(RTLD_DEFAULT, name));
}

/// None of the last three takes libgc's lock, which is held during every event.
struct Libgc {
  decltype(&GC_set_on_collection_event) set_listener =
      find<decltype(GC_set_on_collection_event)>("GC_set_on_collection_event");
  decltype(&GC_get_prof_stats_unsafe) statistics = find<decltype(GC_get_prof_stats_unsafe)>("GC_get_prof_stats_unsafe");
  decltype(&GC_get_total_bytes) allocated = find<decltype(GC_get_total_bytes)>("GC_get_total_bytes");
  decltype(&GC_get_gc_no) collections = find<decltype(GC_get_gc_no)>("GC_get_gc_no");

  bool found() const {
    return set_listener != nullptr && statistics != nullptr && allocated != nullptr && collections != nullptr;
  }
};

struct Timings {
  Phases phases;
  CollectorId collector = phases.add_collector("Boehm");
  // An incremental collection may stop the world several times before it finishes marking.
  PhaseId pause = phases.add({.name = "World Stopped", .kind = Kind::pause, .aggregates = true});
  PhaseId stop = phases.add({.name = "Stop Threads", .parent = pause});
  PhaseId mark = phases.add({.name = "Mark", .parent = pause});
  PhaseId start = phases.add({.name = "Start Threads", .parent = pause});
  PhaseId reclaim = phases.add({.name = "Start Reclaim", .kind = Kind::concurrent});
};

/// Events come one at a time, on whichever thread started the collection. In incremental mode most collections have
/// no START or END, so a cycle runs from its first event to RECLAIM_END, which each one has.
class Adapter {
 public:
  explicit Adapter(const Libgc& libgc)
      : libgc_{libgc},
        meter_{timings_.phases, {.max_workers = 0, .hsperfdata = true, .runtime = "boehm", .abort_on_misuse = false}} {}

  void on_event(GC_EventType event) {
    switch (event) {
      case GC_EVENT_START:
        if (operation_) drop_operation();
        begin_work();
        break;
      case GC_EVENT_PRE_STOP_WORLD:
        if (operation_ && allocated_at_begin_ != libgc_.allocated()) drop_operation();
        begin_work();
        marked_ = false;
        pause_ = cycle_.phase(timings_.pause);
        step_ = cycle_.phase(timings_.stop);
        break;
      case GC_EVENT_MARK_START:
        next_step(timings_.mark);
        break;
      case GC_EVENT_MARK_END:
        marked_ = true;
        step_.end();
        break;
      case GC_EVENT_PRE_START_WORLD:
        next_step(timings_.start);
        break;
      case GC_EVENT_POST_START_WORLD:
        step_.end();
        pause_.end();
        // Marking was abandoned, and the thread goes back to its own work.
        if (!marked_) end_work();
        break;
      case GC_EVENT_RECLAIM_START:
        next_step(timings_.reclaim);
        break;
      case GC_EVENT_RECLAIM_END:
        step_.end();
        cycle_.heap(used_at_begin_, heap_used());
        cycle_ = {};
        in_cycle_ = false;
        ++collections_seen_;
        end_work();
        break;
      default:
        step_.end();
    }
  }

  /// A program may replace the listener with its own. One collection may be under way, and not yet seen to end.
  void check_that_all_were_seen() {
    if (libgc_.collections() > collections_seen_ + 1) meter_.set_enabled(false);
  }

 private:
  GC_prof_stats_s read_statistics() const {
    GC_prof_stats_s statistics{};
    libgc_.statistics(&statistics, sizeof statistics);
    return statistics;
  }

  std::uint64_t heap_used() const {
    const GC_prof_stats_s statistics = read_statistics();
    return statistics.heapsize_full - statistics.free_bytes_full;
  }

  void begin_work() {
    if (operation_) return;
    if (::getpid() == pid_ && !markers_.enroll(meter_, read_statistics().markers_m1) && !markers_missing_) {
      markers_missing_ = true;
      drop_operation();
    }
    operation_ = meter_.gc_operation();
    allocated_at_begin_ = libgc_.allocated();
    if (std::exchange(in_cycle_, true)) return;
    cycle_ = meter_.begin_cycle({.collector = timings_.collector});
    used_at_begin_ = heap_used();
  }

  void next_step(PhaseId phase) {
    step_.end();
    step_ = cycle_.phase(phase);
  }

  void end_work() {
    operation_.end();
    // gcmeter tells the user if it finds no counters.
    std::ignore = meter_.flush();
  }

  /// A collection that its caller cancels has no further event, so when its work ended is not known. Switching off
  /// discards what is open, and marks the figures as lower bounds.
  void drop_operation() {
    meter_.set_enabled(false);
    operation_.end();
    cycle_ = {};
    in_cycle_ = false;
    meter_.set_enabled(true);
  }

  const Libgc libgc_;
  const Timings timings_;
  const pid_t pid_ = ::getpid();
  Meter meter_;
  Markers markers_;
  GcOperation operation_;
  Cycle cycle_;
  PhaseScope pause_;
  PhaseScope step_;
  bool in_cycle_ = false;
  bool marked_ = false;
  bool markers_missing_ = false;
  std::size_t allocated_at_begin_ = 0;
  std::uint64_t used_at_begin_ = 0;
  std::atomic<GC_word> collections_seen_ = 0;
};

/// libgc's listener takes no context. It is never destroyed, since other threads may collect during exit.
Adapter* adapter = nullptr;

[[gnu::constructor]] void attach() {
  const Libgc libgc;
  if (!libgc.found()) return;
  adapter = new Adapter{libgc};
  // It runs before the meter's own exit handler.
  std::atexit([] { adapter->check_that_all_were_seen(); });
  libgc.set_listener([](GC_EventType event) {
    const int error = errno;
    adapter->on_event(event);
    errno = error;
  });
}

}  // namespace
}  // namespace gcmeter::boehm
