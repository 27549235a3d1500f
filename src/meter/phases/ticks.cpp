#include "meter/phases/ticks.hpp"

#include <fstream>
#include <limits>
#include <string>
#include <thread>

#include "gcmeter/detail/worker_table.hpp"

namespace gcmeter::detail {
namespace {

/// The kernel keeps time by the counter only while it finds it steady, and in step on all cores.
bool kernel_trusts_cycle_counter() {
  std::string source;
  std::ifstream{"/sys/devices/system/clocksource/clocksource0/current_clocksource"} >> source;
  return source == "tsc";
}

struct BothClocks {
  std::uint64_t ticks = 0;
  std::int64_t ns = 0;
};

/// The tightest of several tries, since any one may be interrupted.
BothClocks read_both() {
  BothClocks best;
  std::uint64_t tightest = std::numeric_limits<std::uint64_t>::max();
  for (int i = 0; i < 16; ++i) {
    const std::uint64_t before = read_ticks(true);
    const std::int64_t ns = monotonic_ns();
    const std::uint64_t distance = read_ticks(true) - before;
    if (distance >= tightest) continue;
    tightest = distance;
    best = {before + (distance / 2), ns};
  }
  return best;
}

}  // namespace

Ticks::Ticks(bool allow_cycle_counter) {
  if (!allow_cycle_counter || !kernel_trusts_cycle_counter()) return;
  const BothClocks first = read_both();
  std::this_thread::sleep_for(std::chrono::milliseconds{2});
  const BothClocks last = read_both();
  if (last.ticks <= first.ticks || last.ns <= first.ns) return;
  cycle_counter_ = true;
  ns_per_tick_ = static_cast<double>(last.ns - first.ns) / static_cast<double>(last.ticks - first.ticks);
}

}  // namespace gcmeter::detail
