#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <string>

namespace gcmeter::runtimes::hotspot {

/// The counters that change with a stop, at one moment. Times are nanoseconds, and a counter that is missing is 0.
struct CounterReading {
  /// One kind of pause. It is counted as it begins, and timed as it ends.
  struct Slot {
    std::int64_t begun = 0;
    std::int64_t time = 0;
    std::int64_t entry = 0;
    std::int64_t exit = 0;

    bool is_under_way() const { return begun > 0 && entry > exit; }
    std::int64_t completed() const { return begun - (is_under_way() ? 1 : 0); }
  };
  struct Space {
    std::int64_t used = 0;
    std::int64_t capacity = 0;
  };
  /// Every stop moves these, in this order.
  struct Safepoints {
    std::int64_t begun = 0;
    std::int64_t reach = 0;
    std::int64_t time = 0;

    bool operator==(const Safepoints&) const = default;
  };

  Safepoints safepoints{};
  std::array<Slot, 3> slots{};
  Space eden{};
  std::array<Space, 2> survivors{};
  Space old{};
  Space metaspace{};
  std::int64_t words_in_buffers = 0;  ///< What threads allocated in TLABs between the last two collections.
  std::int64_t tenuring_threshold = 0;
  std::string cause{};
  std::string last_cause{};

  bool has_pause_under_way() const { return std::ranges::any_of(slots, &Slot::is_under_way); }

  /// The three of `safepoints` come first.
  void each_number(const auto& visit) {
    visit("sun.rt.safepoints", safepoints.begun);
    visit("sun.rt.safepointSyncTime", safepoints.reach);
    visit("sun.rt.safepointTime", safepoints.time);
#define GCMETER_SLOT(n)                                           \
  visit("sun.gc.collector." #n ".invocations", slots[n].begun);   \
  visit("sun.gc.collector." #n ".time", slots[n].time);           \
  visit("sun.gc.collector." #n ".lastEntryTime", slots[n].entry); \
  visit("sun.gc.collector." #n ".lastExitTime", slots[n].exit)
#define GCMETER_SPACE(name, space)             \
  visit("sun.gc." name ".used", (space).used); \
  visit("sun.gc." name ".capacity", (space).capacity)
    GCMETER_SLOT(0);
    GCMETER_SLOT(1);
    GCMETER_SLOT(2);
    GCMETER_SPACE("generation.0.space.0", eden);
    GCMETER_SPACE("generation.0.space.1", survivors[0]);
    GCMETER_SPACE("generation.0.space.2", survivors[1]);
    GCMETER_SPACE("generation.1.space.0", old);
    GCMETER_SPACE("metaspace", metaspace);
#undef GCMETER_SLOT
#undef GCMETER_SPACE
    visit("sun.gc.tlab.alloc", words_in_buffers);
    visit("sun.gc.policy.tenuringThreshold", tenuring_threshold);
  }

  void each_text(const auto& visit) {
    visit("sun.gc.cause", cause);
    visit("sun.gc.lastCause", last_cause);
  }
};

}  // namespace gcmeter::runtimes::hotspot
