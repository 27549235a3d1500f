#pragma once

#include <gcmeter/gcmeter.hpp>

#include <barrier>
#include <cstdint>
#include <functional>
#include <thread>
#include <vector>

/// Threads that do one task at a time, all together.
class Gang {
 public:
  using Task = std::function<void(std::uint32_t worker)>;

  Gang(gcmeter::Meter& meter, gcmeter::GroupId group, std::uint32_t size) : turn_{size + 1} {
    for (std::uint32_t worker = 0; worker < size; ++worker) {
      threads_.emplace_back([this, &meter, group, worker] {
        // Step 2: each GC thread joins a group, for as long as it lives.
        const auto membership = meter.join(group);
        for (turn_.arrive_and_wait(); task_; turn_.arrive_and_wait()) {
          task_(worker);
          turn_.arrive_and_wait();
        }
      });
    }
  }

  ~Gang() {
    task_ = nullptr;
    turn_.arrive_and_wait();
  }

  /// Returns when every worker has.
  void run(Task task) {
    task_ = std::move(task);
    turn_.arrive_and_wait();
    turn_.arrive_and_wait();
  }

 private:
  Task task_;
  std::barrier<> turn_;
  std::vector<std::jthread> threads_;
};
