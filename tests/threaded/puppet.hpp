#pragma once

#include <pthread.h>

#include <atomic>
#include <chrono>
#include <ctime>
#include <functional>
#include <thread>

#include "gcmeter/time.hpp"

namespace gcmeter::tests {

inline CpuTime own_cpu(clockid_t clock = CLOCK_THREAD_CPUTIME_ID) {
  timespec time{};
  ::clock_gettime(clock, &time);
  return CpuTime{std::chrono::seconds{time.tv_sec} + std::chrono::nanoseconds{time.tv_nsec}};
}

inline void burn(std::chrono::microseconds amount) {
  for (const CpuTime until = own_cpu() + CpuTime{amount}; own_cpu() < until;) {
  }
}

/// A thread that does one job at a time, and sleeps in between.
class Puppet {
 public:
  Puppet() = default;
  Puppet(const Puppet&) = delete;
  Puppet& operator=(const Puppet&) = delete;
  ~Puppet() { run(nullptr); }

  /// Returns once the job is done.
  void run(std::function<void()> job) {
    job_ = std::move(job);
    busy_ = true;
    busy_.notify_all();
    busy_.wait(true);
  }

  pthread_t handle() { return thread_.native_handle(); }

 private:
  void serve() {
    for (bool more = true; more;) {
      busy_.wait(false);
      more = job_ != nullptr;
      if (more) job_();
      busy_ = false;
      busy_.notify_all();
    }
  }

  std::function<void()> job_;
  std::atomic<bool> busy_ = false;
  std::jthread thread_{[this] { serve(); }};
};

}  // namespace gcmeter::tests
