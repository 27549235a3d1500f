#pragma once

#include <unistd.h>

#include <atomic>
#include <cstdint>
#include <cstdlib>
#include <string_view>

namespace gcmeter::detail {

/// The on/off switch, and the counts of what went wrong.
class Control {
 public:
  explicit Control(bool abort_on_misuse) : abort_on_misuse_{abort_on_misuse} {}

  /// 0 while off. Otherwise it differs from the value before any switch, so a scope can tell that it was on throughout.
  std::uint64_t epoch() const {
    const std::uint64_t state = state_.load();
    return (state & (off | shut)) == 0 ? state : 0;
  }
  bool was_ever_off() const { return (state_.load() & ~shut) != first_epoch; }
  bool is_shut_down() const { return (state_.load() & shut) != 0; }

  void switch_off() { state_.fetch_or(off); }
  void switch_on() {
    std::uint64_t state = state_.load();
    if ((state & (off | shut)) == off) state_.compare_exchange_strong(state, state - off + first_epoch);
  }
  void shut_down() { state_.fetch_or(shut); }

  /// `what` is a string literal.
  void misuse(const char* what) {
    last_misuse = what;
    ++misuses;
    if (!abort_on_misuse_) return;
    // Not through stdio, whose lock a suspended thread may hold.
    for (const std::string_view text : {"gcmeter: misuse: ", what, "\n"}) {
      if (::write(STDERR_FILENO, text.data(), text.size()) < 0) break;
    }
    std::abort();
  }

  std::atomic<std::int64_t> misuses = 0;
  std::atomic<const char*> last_misuse = "";
  std::atomic<std::int64_t> over_limit = 0;

 private:
  static constexpr std::uint64_t off = 1;
  static constexpr std::uint64_t shut = 2;
  static constexpr std::uint64_t first_epoch = 4;

  std::atomic<std::uint64_t> state_ = first_epoch;
  bool abort_on_misuse_;
};

}  // namespace gcmeter::detail
