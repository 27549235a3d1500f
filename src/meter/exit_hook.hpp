#pragma once

#include <cxxabi.h>

#include <atomic>
#include <functional>
#include <memory>
#include <tuple>
#include <utility>

#include "gcmeter/detail/worker_table.hpp"

namespace gcmeter::detail {

/// Calls a function if the process exits while this object lives. Unlike `atexit` it needs no global, and can be
/// undone.
class ExitHook : Pinned {
 public:
  explicit ExitHook(std::function<void()> action) : state_{std::make_shared<State>(std::move(action))} {
    // The handler is its own "shared object", so that it alone can be finalized. It frees its share when it runs.
    auto share = std::make_unique<std::shared_ptr<State>>(state_);
    if (abi::__cxa_atexit(run, share.get(), state_.get()) == 0) std::ignore = share.release();
  }

  ~ExitHook() {
    state_->disarm();
    abi::__cxa_finalize(state_.get());
  }

 private:
  class State {
   public:
    explicit State(std::function<void()> action) : action_{std::move(action)} {}
    void disarm() { armed_ = false; }
    void fire() {
      if (armed_.exchange(false)) action_();
    }

   private:
    std::function<void()> action_;
    std::atomic<bool> armed_ = true;
  };

  static void run(void* share) {
    (*std::unique_ptr<std::shared_ptr<State>>{static_cast<std::shared_ptr<State>*>(share)})->fire();
  }

  std::shared_ptr<State> state_;
};

}  // namespace gcmeter::detail
