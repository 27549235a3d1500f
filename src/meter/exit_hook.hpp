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
  explicit ExitHook(std::function<void()> action) : state_{std::make_shared<State>()} {
    state_->action = std::move(action);
    // The handler is its own "shared object", so that it alone can be finalized. It frees its share when it runs.
    auto share = std::make_unique<std::shared_ptr<State>>(state_);
    if (abi::__cxa_atexit(run, share.get(), state_.get()) == 0) std::ignore = share.release();
  }

  ~ExitHook() {
    state_->armed = false;
    abi::__cxa_finalize(state_.get());
  }

 private:
  /// Shared with the handler, which may be running on another thread when this object ends.
  struct State {
    std::function<void()> action;
    std::atomic<bool> armed = true;
  };

  static void run(void* argument) {
    const std::unique_ptr<std::shared_ptr<State>> share{static_cast<std::shared_ptr<State>*>(argument)};
    if ((*share)->armed.exchange(false)) (*share)->action();
  }

  std::shared_ptr<State> state_;
};

}  // namespace gcmeter::detail
