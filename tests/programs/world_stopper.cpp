// Shows that what the library calls safe while the world is stopped is so. Threads use all of it, and are suspended by
// signal at random points. The main thread then does the same, so it would hang if any of it waited for them. Traps
// abort the program if any of it allocates or locks, and a seccomp filter if it makes a system call but to read a
// clock. The signal handler uses all of it too, in the middle of whatever its thread was doing, and so do forked
// children.
//
// usage: world-stopper FILE.jfr [allocate | lock | write]    The second argument springs that trap.
#include <dlfcn.h>
#include <gcmeter/gcmeter.hpp>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <semaphore.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <csignal>
#include <iostream>
#include <mutex>
#include <random>
#include <thread>

namespace {

thread_local bool trapping = false;

void spring_trap() {
  if (trapping) std::abort();
}

}  // namespace

// NOLINTBEGIN(bugprone-reserved-identifier, readability-inconsistent-declaration-parameter-name)
extern "C" {
void* __libc_malloc(std::size_t);
void* __libc_calloc(std::size_t, std::size_t);
void* __libc_realloc(void*, std::size_t);
void* __libc_memalign(std::size_t, std::size_t);
void __libc_free(void*);

void* malloc(std::size_t size) {
  return spring_trap(), __libc_malloc(size);
}
void* calloc(std::size_t count, std::size_t size) {
  return spring_trap(), __libc_calloc(count, size);
}
void* realloc(void* memory, std::size_t size) {
  return spring_trap(), __libc_realloc(memory, size);
}
void* aligned_alloc(std::size_t alignment, std::size_t size) {
  return spring_trap(), __libc_memalign(alignment, size);
}
void free(void* memory) {
  spring_trap(), __libc_free(memory);
}

int pthread_mutex_lock(pthread_mutex_t* mutex) {
  spring_trap();
  static const auto real = reinterpret_cast<decltype(&pthread_mutex_lock)>(::dlsym(RTLD_NEXT, "pthread_mutex_lock"));
  return real(mutex);
}
}
// NOLINTEND(bugprone-reserved-identifier, readability-inconsistent-declaration-parameter-name)

namespace {

constexpr int rounds = 2000;
constexpr std::uint32_t busy_threads = 3;

struct Host {
  gcmeter::Phases phases;
  gcmeter::PartId part = phases.add_part("Part");
  gcmeter::PhaseId pause = phases.add({.name = "Pause", .kind = gcmeter::Kind::pause, .parts = {part}});
  gcmeter::Meter meter;

  explicit Host(const std::string& path)
      : meter{phases,
              {.max_workers = 2,
               .max_threads = 8,
               .max_open_cycles = (2 * busy_threads) + 1,
               .hsperfdata = true,
               .jfr_path = path,
               .abort_on_misuse = true}} {}

  /// What a signal handler may call.
  void time_a_cycle() {
    const bool was_trapping = std::exchange(trapping, true);
    {
      const auto stall = meter.stall();
      auto cycle = meter.begin_cycle({.cause = "A cause that is too long for a short string"});
      auto timed = cycle.phase(pause);
      timed.world_stopped();
      cycle.worker(pause, part, 1).count(1);
      cycle.termination(pause, 1).end();
      const gcmeter::Interval given{std::chrono::steady_clock::now(), std::chrono::steady_clock::now()};
      cycle.add_worker(pause, part, 0, given);
      cycle.heap(2, 1);
      cycle.memory({.capacity = 4});
      cycle.pool(gcmeter::Pool::old, {2, 1});
      meter.add_phase(pause, {given});
    }
    meter.begin_cycle().discard();
    trapping = was_trapping;
  }

  void use_all_that_is_safe() {
    trapping = true;
    {
      const auto charged = meter.gc_operation();
      time_a_cycle();
    }
    meter.enroll(gcmeter::groups::gc_service, ::pthread_self()).end();
    meter.set_enabled(true);
    if (meter.cpu_usage().gc_total().ns() <= 0 || meter.problems().over_limit > 0) std::abort();
    trapping = false;
  }
};

sem_t suspended;
sem_t resumed;

Host* interrupted = nullptr;

void suspend(int /*signal*/) {
  interrupted->time_a_cycle();
  ::sem_post(&suspended);
  while (::sem_wait(&resumed) != 0) {
  }
  ::sem_post(&suspended);
}

/// For the calling thread only.
void allow_only_clocks_and_exit() {
  std::array<sock_filter, 6> program{{BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(seccomp_data, nr)),
                                      BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, SYS_getpid, 3, 0),
                                      BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, SYS_clock_gettime, 2, 0),
                                      BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, SYS_exit_group, 1, 0),
                                      BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_KILL_PROCESS),
                                      BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW)}};
  const sock_fprog filter{program.size(), program.data()};
  if (::prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) != 0 || ::prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &filter) != 0)
    ::_exit(3);
}

/// The other threads vanish wherever they are, also with the library's lock.
void use_in_a_child(Host& host) {
  if (::fork() == 0) {
    host.time_a_cycle();
    const bool is_refused = host.meter.flush() == std::errc::operation_not_permitted;
    ::_exit(is_refused && host.meter.statistics().pauses ? 0 : 1);
  }
  if (int status = 0; ::wait(&status) < 0 || status != 0) std::abort();
}

void stop_the_world_often(Host& host) {
  interrupted = &host;
  ::sem_init(&suspended, 0, 0);
  ::sem_init(&resumed, 0, 0);
  std::signal(SIGUSR1, suspend);
  std::array<std::jthread, busy_threads> threads;
  for (std::jthread& thread : threads) {
    thread = std::jthread{[&host](const std::stop_token& stop) {
      for (int i = 1; !stop.stop_requested(); ++i) {
        host.use_all_that_is_safe();
        // So that some are suspended inside the library's one lock.
        if (i % 16 == 0) host.meter.flush();
      }
    }};
  }
  std::minstd_rand random;
  for (int round = 0; round < rounds; ++round) {
    std::this_thread::sleep_for(std::chrono::microseconds{random() % 100});
    if (round % 50 == 0) use_in_a_child(host);
    for (std::jthread& thread : threads) ::pthread_kill(thread.native_handle(), SIGUSR1);
    for (std::uint32_t i = 0; i < busy_threads; ++i) ::sem_wait(&suspended);
    host.use_all_that_is_safe();
    for (std::uint32_t i = 0; i < busy_threads; ++i) ::sem_post(&resumed);
    for (std::uint32_t i = 0; i < busy_threads; ++i) ::sem_wait(&suspended);
  }
}

}  // namespace

int main(int argc, char** argv) {  // NOLINT(bugprone-exception-escape): that fails the test.
  const std::string trap = argc > 2 ? argv[2] : "";
  Host host{argv[1]};
  if (trap.empty()) stop_the_world_often(host);
  const gcmeter::Statistics statistics = host.meter.statistics();
  if (statistics.pauses)
    std::cout << statistics.pauses->count << ' ' << statistics.stalls.value().count << '\n' << std::flush;

  std::mutex mutex;
  trapping = true;
  if (trap == "allocate") std::ignore = host.meter.statistics();
  if (trap == "lock") mutex.lock();
  trapping = false;
  allow_only_clocks_and_exit();
  if (trap == "write") host.meter.flush();
  host.use_all_that_is_safe();
  ::_exit(0);
}
