#pragma once

#include <atomic>
#include <condition_variable>
#include <cstdint>
#include <mutex>
#include <thread>
#include <vector>

#include "gang.hpp"
#include "heap.hpp"
#include "timings.hpp"

/// A collector for one application thread. It marks in parallel in a pause, and sweeps concurrently.
class Collector {
 public:
  Collector(Heap& heap, gcmeter::Meter& meter, const Timings& timings, std::uint32_t workers, bool verbose);
  ~Collector();

  /// Makes room for that many allocations. It is the application's safepoint: whatever it still needs must be
  /// reachable from the roots.
  void reserve(std::size_t objects);
  Ref allocate(const Object& object);

 private:
  void serve();
  void collect();
  /// Returns the number of live objects.
  std::uint64_t mark(const gcmeter::Cycle& cycle);
  void sweep(const gcmeter::Cycle& cycle);
  void add_free(std::vector<Ref> refs);

  Heap& heap_;
  gcmeter::Meter& meter_;
  const Timings& timings_;
  const std::uint32_t workers_;
  const bool verbose_;
  Gang markers_;
  Gang sweepers_;
  std::vector<Ref> reserved_;  ///< The application's, except in a pause.

  std::mutex mutex_;
  std::condition_variable changed_;
  std::vector<std::vector<Ref>> free_blocks_;
  std::size_t free_objects_ = 0;
  bool collecting_ = false;
  bool pausing_ = false;
  bool at_safepoint_ = false;
  bool closing_ = false;
  std::jthread vm_thread_;
};
