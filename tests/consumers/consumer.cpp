#include <gcmeter/gcmeter.hpp>

#include <iostream>

int main() {
  gcmeter::Phases phases;
  const auto pause = phases.add({.name = "Pause Mark", .kind = gcmeter::Kind::pause});
  const auto stacks = phases.add_part("Thread Roots");
  const auto roots = phases.add({.name = "Scan Roots", .parent = pause, .parts = {stacks}});
  gcmeter::Meter meter{phases, {.max_workers = 8}};
  const auto membership = meter.join(gcmeter::groups::gc_parallel_workers);
  {
    const auto cycle = meter.begin_cycle({.cause = "Allocation Failure"});
    const auto timed = cycle.phase(pause);
    cycle.worker(roots, stacks, 0).count(42);
  }
  std::cout << meter.cpu_usage().table() << meter.statistics().table();
}
