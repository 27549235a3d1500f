// A host of libgcmeter with hsperfdata, and a recording if its arguments are FILE MAX_BYTES [ROTATE_AFTER_SECONDS]. It
// prints "ready" at the start and after each line of input, and its statistics at the end.
//
//   cycles N      runs N cycles, each flushed
//   unflushed N   the same, without a flush
//   for-ever      runs cycles until it is killed
//   fork          forks a child that runs cycles, flushes and exits
//   second        prints the error of a second meter that wants to publish
//   problems      prints the dropped events and the recording's error
//   leak N        runs N full collections, each of which leaves more of the heap in use
//   exit          calls exit with the meter alive
#include <gcmeter/gcmeter.hpp>
#include <sys/wait.h>
#include <unistd.h>

#include <ctime>
#include <iostream>
#include <string>
#include <thread>

namespace {

using gcmeter::Kind;

struct Host {
  gcmeter::Phases phases;
  gcmeter::CollectorId young = phases.add_collector("Young");
  gcmeter::CollectorId full = phases.add_collector("Full", {.whole_heap = true});
  gcmeter::PartId stacks = phases.add_part("Stacks");
  gcmeter::PhaseId pause = phases.add({.name = "Pause Größe", .kind = Kind::pause});
  gcmeter::PhaseId roots = phases.add({.name = "Roots", .parent = pause, .parts = {stacks}});
  gcmeter::PhaseId uncommit = phases.add({.name = "Uncommit", .kind = Kind::concurrent});
  gcmeter::Meter meter;
  gcmeter::Membership membership = meter.join(gcmeter::groups::vm);

  explicit Host(const gcmeter::Options& options) : meter{phases, options} {}

  void run_cycles(long count, bool flush) {
    for (long i = 0; i < count; ++i) {
      run_cycle();
      meter.phase(uncommit).end();
      meter.stall().end();
      if (flush) meter.flush();
    }
  }

  void leak(long count) {
    using namespace std::chrono_literals;
    constexpr std::uint64_t heap = 100 << 20U;
    for (long i = 0; i < count; ++i) {
      const gcmeter::TimePoint began = std::chrono::steady_clock::now();
      std::this_thread::sleep_for(100ms);
      const gcmeter::TimePoint ended = std::chrono::steady_clock::now();
      auto cycle = meter.begin_cycle({.collector = full, .began = began});
      cycle.add_phase(pause, {{began, ended}});
      const std::uint64_t live = (90 << 20U) + (static_cast<std::uint64_t>(i) << 18U);
      cycle.heap(heap, live);
      cycle.pool(gcmeter::Pool::old, {heap, live, heap});
      cycle.memory({.capacity = heap, .allocated = 1 << 20U});
      cycle.ended_at(ended);
    }
  }

  void run_cycle() {
    const auto charged = meter.gc_operation();
    auto cycle = meter.begin_cycle({.collector = young, .cause = "Asked"});
    auto timed = cycle.phase(pause);
    timed.world_stopped();
    const auto scanning = cycle.phase(roots);
    for (std::uint32_t worker = 0; worker < 2; ++worker) {
      cycle.worker(roots, stacks, worker).count(5);
      cycle.termination(roots, worker).end();
    }
    cycle.heap(2048, 1024);
  }
};

void print_phases(const gcmeter::Statistics& statistics) {
  for (const gcmeter::PhaseFigures& phase : statistics.phases) {
    std::cout << phase.name << '=' << phase.net.value().total.ns() << '\n';
    for (const gcmeter::PartFigures& part : phase.parts) std::cout << part.name << '=' << part.sum.total.ns() << '\n';
  }
}

}  // namespace

int main(int argc, char** argv) {  // NOLINT(bugprone-exception-escape): that fails the test.
  gcmeter::Options options{
      .hsperfdata = true, .abort_on_misuse = true, .runtime_version = "1.2", .max_heap_bytes = 100 << 20U};
  if (argc > 3) options.jfr_rotate_after = std::chrono::seconds{std::stol(argv[3])};
  if (argc >= 3) {
    options.jfr_path = argv[1];
    options.jfr_max_bytes = std::stoull(argv[2]);
  }
  Host host{options};
  long count = 0;
  for (std::string word; std::cout << "ready\n" << std::flush && std::cin >> word;) {
    if (word == "cycles" || word == "unflushed") {
      std::cin >> count;
      host.run_cycles(count, word == "cycles");
    } else if (word == "leak") {
      std::cin >> count;
      host.leak(count);
    } else if (word == "for-ever") {
      host.run_cycles(std::numeric_limits<long>::max(), true);
    } else if (word == "fork") {
      auto across_fork = host.meter.gc_operation();
      if (::fork() == 0) {
        across_fork.end();
        host.run_cycles(100, true);
        return 0;
      }
      if (int status = 0; ::wait(&status) < 0 || status != 0) return 3;
    } else if (word == "second") {
      std::cout << gcmeter::Meter{{}, {.hsperfdata = true}}.flush().message() << '\n';
    } else if (word == "problems") {
      std::cout << host.meter.problems().dropped_events << ' ' << host.meter.flush().message() << '\n';
    } else {
      std::exit(word == "exit" ? 0 : 2);
    }
  }
  print_phases(host.meter.statistics());
}
