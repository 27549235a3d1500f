#pragma once

#include <fmt/format.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include <chrono>
#include <optional>
#include <string>
#include <tuple>
#include <utility>

#include "app/files/output_file.hpp"
#include "core/text.hpp"
#include "model/query.hpp"

namespace gcmeter::cli {

/// Progress on standard error. On a terminal each line takes the place of the last, and elsewhere each step gets one.
class StatusLine {
 public:
  StatusLine() = default;
  StatusLine(const StatusLine&) = delete;
  StatusLine& operator=(const StatusLine&) = delete;
  /// So that a complaint does not follow the last line.
  ~StatusLine() { clear(); }

  bool is_terminal() const { return is_terminal_; }

  void show(std::int64_t step, std::string_view text) {
    if (std::exchange(shown_, step) == step && !is_terminal_) return;
    winsize size{};
    const std::size_t width = ::ioctl(STDERR_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_col > 4 ? size.ws_col : 80;
    say(is_terminal_ ? '\r' + core::shorten(core::printable(text), width - 1) + "\x1b[K"
                     : core::printable(text) + '\n');
  }
  /// The query, with its progress shown here if this is a terminal.
  model::Query shown_for(model::Query query) {
    if (is_terminal_) query.on_progress = [this](std::string_view text) { show(0, text); };
    return query;
  }
  void clear() { say(std::exchange(shown_, std::nullopt) && is_terminal_ ? "\r\x1b[K" : ""); }

 private:
  static void say(std::string_view text) { std::ignore = app::write_text(STDERR_FILENO, text); }

  bool is_terminal_ = ::isatty(STDERR_FILENO) == 1;
  std::optional<std::int64_t> shown_;  ///< The step of the last line.
};

inline std::string time_left(std::chrono::nanoseconds left) {
  const auto seconds = std::max<std::int64_t>(std::chrono::ceil<std::chrono::seconds>(left).count(), 0);
  return fmt::format("{}:{:02} left", seconds / 60, seconds % 60);
}

}  // namespace gcmeter::cli
