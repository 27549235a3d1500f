// Writes what the recorder would keep of a G1 JVM with 8 GiB and one pause a second, in the week up to now.
#include <iostream>

#include "app/recorder/jvm_files.hpp"

int main(int argc, char** argv) {  // NOLINT(bugprone-exception-escape): that fails the benchmark.
  using namespace gcmeter::model::polled;
  constexpr std::int64_t second = 1'000'000'000;
  constexpr std::int64_t week = std::int64_t{7} * 86'400 * second;
  constexpr std::int64_t gibibyte = 1 << 20;
  const auto folder = gcmeter::app::RecordFolder::open(argc > 1 ? argv[1] : "week", {},
                                                       [](const std::string& why) { std::cerr << why << '\n'; });
  const std::int64_t origin =
      std::chrono::nanoseconds{std::chrono::system_clock::now().time_since_epoch()}.count() - week;
  gcmeter::app::JvmFiles files{
      *folder.value(),
      {.pid = 1, .name = "app.jar", .collector = "g1", .gc_cpu = "upper", .pauses = "exact", .has_stops = true},
      0};
  for (std::int64_t now = second; now <= week; now += second) {
    files.add(Pause{now - 30'000'000,
                    20'000'000,
                    "Pause Young",
                    "G1 Evacuation Pause",
                    true,
                    false,
                    false,
                    false,
                    false,
                    false,
                    8 * gibibyte,
                    4 * gibibyte,
                    0,
                    4 * gibibyte,
                    200'000,
                    200'000,
                    300'000,
                    3 * gibibyte,
                    3 * gibibyte,
                    4 * gibibyte,
                    150'000,
                    160'000,
                    15});
    files.add(Waits{now - second, second, 8, 150'000'000, true, 3'000'000, true, 0, 0});
    files.add(Stop{now - 30'100'000, 20'300'000, 100'000});
    if (now % (4 * second) == 0) {
      for (const char* group :
           {"gc_parallel_workers", "gc_conc_mark", "gc_conc_refine", "gc_service", "vm", "jit", "application"})
        files.add(Group{now - (4 * second), group, group[0] == 'g', 100'000'000, 2'000'000});
      files.add(Sample{now - (4 * second), 4 * second, 0, 10'000'000, 9 * gibibyte});
    }
    if (now % (60 * second) == 0) files.flush(now, origin);
  }
}
