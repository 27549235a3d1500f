#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "app/polling/jvm_clock.hpp"
#include "app/watch/sampler.hpp"
#include "runtimes/hotspot/stop_finder.hpp"

namespace gcmeter::app {

/// Finds the single stops of one JVM by reading its counters often, and the late thread by reading its memory.
class StopPoller {
 public:
  /// Null for a JVM that is still starting, or whose counters show no stops. With `from_birth`, the first poll gives
  /// all that has happened so far. Every call takes the same sampler.
  static std::unique_ptr<StopPoller> start(const Sampler& sampler, const model::Counters& counters, JvmClock clock,
                                           bool from_birth);

  StopPoller(runtimes::hotspot::StopFinder::Rules rules, JvmClock clock) : finder_{rules, {}}, clock_{clock} {}

  /// The stops that have ended since the last call, each after its pauses. Now and then, also a long one that has not.
  std::vector<model::polled::Event> poll(const Sampler& sampler);
  bool is_in_a_stop() const { return finder_.is_in_a_stop(); }
  /// Whether a safepoint is under way, or a thread may be holding one up.
  bool needs_close_watch() const;
  /// For a JVM that has just been found to have ended.
  runtimes::hotspot::StopFinder::LastSafepoint last_safepoint() const;

 private:
  using Reading = runtimes::hotspot::CounterReading;
  struct Late {
    sources::memory::JvmMemory::Thread thread;
    std::string name;
  };

  std::optional<Reading::Safepoints> peek(const Sampler& sampler) const;
  Reading reading_in(std::string_view image) const;
  void tell_of_open_stop(const Sampler& sampler, const Reading& reading, std::vector<model::polled::Event>& events);
  void look_for_late_thread(const Sampler& sampler);
  void settle_late_thread(const Sampler& sampler, const Reading::Safepoints& now, runtimes::hotspot::Gap gap);

  runtimes::hotspot::StopFinder finder_;
  JvmClock clock_;
  std::vector<sources::hsperf::Place> places_;  ///< In the order of the reading's numbers, and then of its texts.
  std::int64_t polled_at_ = 0;
  std::int64_t read_at_ = 0;
  std::int64_t told_at_ = 0;
  int polls_in_this_wait_ = 0;
  std::optional<Late> late_;
};

}  // namespace gcmeter::app
