#pragma once

#include <chrono>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "model/result.hpp"

namespace gcmeter::output {

/// The whole screen, through ncurses. It is restored on destruction, and when a signal ends the program.
class Terminal {
 public:
  enum class Look : std::uint8_t { plain, heading, selected, alarm };
  struct Line {
    std::string text{};
    Look look = Look::plain;
  };
  /// Other keys are their bytes.
  enum Key : std::int16_t { up = 256, down, left, right, page_up, page_down, home, end, erase, resized, hung_up };

  static Result<std::unique_ptr<Terminal>> open();
  virtual ~Terminal() = default;

  virtual std::size_t width() const = 0;
  virtual std::size_t height() const = 0;
  virtual bool has_unicode() const = 0;
  /// Lines are cut at the edge.
  virtual void draw(const std::vector<Line>& lines) = 0;
  virtual std::optional<int> wait_for_key(std::chrono::milliseconds longest) = 0;
};

}  // namespace gcmeter::output
