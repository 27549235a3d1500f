#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>

#include "output/top/table.hpp"
#include "output/top/terminal.hpp"

namespace gcmeter::output {

/// What the user of `top` has chosen, and the screen that follows from it.
class TopView {
 public:
  explicit TopView(Terminal& terminal) : terminal_{terminal} {}

  void draw(const model::Host& host, std::span<const model::Load> loads);
  /// False when the user quits.
  bool on_key(int key);

 private:
  enum class Page : std::uint8_t { table, filter, process, help };

  void on_table_key(int key);
  void on_filter_key(int key);
  std::vector<Terminal::Line> table_lines(std::span<const model::Load> loads, std::size_t room);
  std::vector<Terminal::Line> page_lines(std::span<const model::Load> loads) const;
  std::string footer() const;
  TopStyle style() const { return {.width = terminal_.width(), .unicode = terminal_.has_unicode()}; }

  Terminal& terminal_;
  Page page_ = Page::table;
  TopOrder order_ = TopOrder::by("GC_CPU%");
  std::string filter_;
  std::optional<std::int64_t> selected_;  ///< The serial of a process.
  bool follows_selection_ = false;        ///< Until the user moves it, the selection is the first row.
  std::ptrdiff_t row_ = 0;
  std::ptrdiff_t pending_move_ = 0;
  std::ptrdiff_t first_row_ = 0;
};

}  // namespace gcmeter::output
