#pragma once

#include <fmt/format.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include <chrono>
#include <string>
#include <tuple>

#include "app/files/output_file.hpp"
#include "core/text.hpp"

namespace gcmeter::cli {

/// Progress on standard error. On a terminal each line takes the place of the last.
class StatusLine {
 public:
  bool is_terminal() const { return is_terminal_; }

  void show(std::string_view text) const {
    winsize size{};
    const std::size_t width = ::ioctl(STDERR_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_col > 4 ? size.ws_col : 80;
    say(is_terminal_ ? '\r' + core::shorten(core::printable(text), width - 1) + "\x1b[K"
                     : core::printable(text) + '\n');
  }
  void clear() const { say(is_terminal_ ? "\r\x1b[K" : ""); }

 private:
  static void say(std::string_view text) { std::ignore = app::write_text(STDERR_FILENO, text); }

  bool is_terminal_ = ::isatty(STDERR_FILENO) == 1;
};

inline std::string time_left(std::chrono::nanoseconds left) {
  const auto seconds = std::max<std::int64_t>(std::chrono::ceil<std::chrono::seconds>(left).count(), 0);
  return fmt::format("{}:{:02} left", seconds / 60, seconds % 60);
}

}  // namespace gcmeter::cli
