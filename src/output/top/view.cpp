#include "output/top/view.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "core/text.hpp"

namespace gcmeter::output {
namespace {

using Look = Terminal::Look;

constexpr int escape = 27;

constexpr auto sort_keys = std::to_array<std::pair<int, std::string_view>>(
    {{'N', "PID"}, {'P', "CPU%"}, {'G', "GC_CPU%"}, {'S', "STOP%"}, {'M', "HEAP"}});

constexpr auto help = std::to_array<std::string_view>({
    "CPU%, GC_CPU%   of one core, for the process and for its GC",
    "SHARE%          GC's part of the process's CPU time",
    "PAUSE%, STOP%   of wall time, in GC pauses and in all safepoints",
    "WAIT%           GC threads were ready and had no CPU, summed over them",
    "THROT%          its cgroup was throttled, summed over CPUs",
    "RSS, LIMIT%     resident memory, and its container's use of the limit",
    "GC_HISTORY      GC_CPU% at each refresh, scaled to its own peak",
    "-               not known; Enter says why",
    "A process that is stopped for a fifth of the time is highlighted.",
    "",
    "Up Down j k     select; also PgUp, PgDn, Home and End",
    "Enter           show the selected process's thread groups",
    "< > Left Right  sort by another column; r reverses",
    "N P G S M       sort by pid, CPU, GC CPU, stopped time or heap",
    "/               filter by pid, name, container, JDK or collector",
    "Esc             go back, or clear the filter",
    "q               quit",
});

}  // namespace

std::vector<Terminal::Line> TopView::table_lines(std::span<const model::Load> loads, std::size_t room) {
  const std::vector<const model::Load*> rows = top_rows(loads, order_, filter_);
  const std::vector<std::string> texts = top_table(rows, order_, style());
  std::vector<Terminal::Line> lines{{texts.front(), Look::heading}};
  if (rows.empty()) {
    selected_.reset();
    lines.push_back({filter_.empty() ? "No JVM or host of libgcmeter is running." : "No process matches the filter."});
    return lines;
  }
  const auto same = std::ranges::find_if(rows, [&](const auto* load) { return load->process->serial == selected_; });
  if (follows_selection_ && same != rows.end()) row_ = same - rows.begin();
  row_ = std::clamp<std::ptrdiff_t>(row_ + std::exchange(pending_move_, 0), 0, std::ssize(rows) - 1);
  selected_ = rows[static_cast<std::size_t>(row_)]->process->serial;

  const auto visible = std::max<std::ptrdiff_t>(static_cast<std::ptrdiff_t>(room) - 1, 1);
  first_row_ = std::clamp(std::min(first_row_, std::ssize(rows) - visible),
                          std::max<std::ptrdiff_t>(row_ - visible + 1, 0), row_);
  for (auto i = static_cast<std::size_t>(first_row_); i < rows.size(); ++i) {
    const Look look = rows[i]->stopped >= 0.2 ? Look::alarm : Look::plain;
    lines.push_back({texts[i + 1], rows[i]->process->serial == selected_ ? Look::selected : look});
  }
  return lines;
}

std::vector<Terminal::Line> TopView::page_lines(std::span<const model::Load> loads) const {
  std::vector<Terminal::Line> lines;
  if (page_ == Page::help) {
    for (const std::string_view text : help) lines.push_back({std::string{text}});
    return lines;
  }
  const auto load = std::ranges::find_if(loads, [&](const auto& each) { return each.process->serial == selected_; });
  if (load == loads.end()) return {{"The process has ended."}};
  for (const std::string& text : top_detail(*load, style()))
    lines.push_back({text, text.starts_with("GROUP ") ? Look::heading : Look::plain});
  return lines;
}

std::string TopView::footer() const {
  if (page_ == Page::filter) return "Filter: " + core::printable(filter_) + '_';
  if (page_ != Page::table) return "q quit  Esc back";
  return fmt::format("q quit  ? help  Enter groups  < > sort: {}{}  / filter{}", order_.heading(),
                     order_.reversed ? " reversed" : "", filter_.empty() ? "" : ": " + core::printable(filter_));
}

void TopView::draw(const model::Host& host, std::span<const model::Load> loads) {
  const std::size_t room = std::max<std::size_t>(terminal_.height(), 4) - 2;
  auto lines = page_ == Page::table || page_ == Page::filter ? table_lines(loads, room) : page_lines(loads);
  lines.resize(room);
  lines.insert(lines.begin(), {top_summary(host, loads)});
  lines.push_back({footer()});
  terminal_.draw(lines);
}

void TopView::on_filter_key(int key) {
  if (key == escape) filter_.clear();
  if (key == escape || key == '\n') page_ = Page::table;
  if (key == Terminal::erase && !filter_.empty()) {
    while (filter_.size() > 1 && (static_cast<unsigned char>(filter_.back()) & 0xC0U) == 0x80U) filter_.pop_back();
    filter_.pop_back();
  }
  if (key >= ' ' && key < 256 && filter_.size() < 256) filter_ += static_cast<char>(key);
}

void TopView::on_table_key(int key) {
  const auto page = static_cast<std::ptrdiff_t>(std::max<std::size_t>(terminal_.height(), 4) - 3);
  const auto moves = std::to_array<std::pair<int, std::ptrdiff_t>>({{Terminal::up, -1},
                                                                    {'k', -1},
                                                                    {Terminal::down, 1},
                                                                    {'j', 1},
                                                                    {Terminal::page_up, -page},
                                                                    {Terminal::page_down, page},
                                                                    {Terminal::home, INT32_MIN},
                                                                    {Terminal::end, INT32_MAX}});
  for (const auto& [move_key, rows] : moves) {
    if (key != move_key) continue;
    pending_move_ += rows;
    follows_selection_ = true;
  }
  for (const auto& [sort_key, heading] : sort_keys) {
    if (key == sort_key) order_ = TopOrder::by(heading);
  }
  if (key == '<' || key == Terminal::left) order_ = order_.moved(-1);
  if (key == '>' || key == Terminal::right) order_ = order_.moved(1);
  if (key == 'r' || key == 'R' || key == 'I') order_.reversed = !order_.reversed;
  if (key == escape) filter_.clear();
  if (key == '/') page_ = Page::filter;
  if (key == '?' || key == 'h') page_ = Page::help;
  if (key == '\n' && selected_) page_ = Page::process;
}

bool TopView::on_key(int key) {
  if (key == Terminal::hung_up || (key == 'q' && page_ != Page::filter)) return false;
  if (page_ == Page::table) {
    on_table_key(key);
  } else if (page_ == Page::filter) {
    on_filter_key(key);
  } else if (key == escape || key == '\n' || key == Terminal::left || key == Terminal::erase) {
    page_ = Page::table;
  }
  return true;
}

}  // namespace gcmeter::output
