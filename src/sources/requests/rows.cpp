#include "sources/requests/rows.hpp"

#include <algorithm>

#include "model/result.hpp"

namespace gcmeter::sources::requests {

void RowBytes::skip(std::size_t size) {
  stream_.skip(size);
  unread_.remove_prefix(size);
}

std::string_view RowBytes::next_row() {
  while (true) {
    if (unread_.size() < longest_row && !has_ended_) {
      unread_ = stream_.peek(4 * longest_row);
      has_ended_ = unread_.size() < 4 * longest_row;
    }
    if (unread_.empty()) return unread_;
    if (unread_.front() == '#') {
      end_row(static_cast<std::size_t>(std::ranges::find_if(unread_, ends_a_line) - unread_.begin()));
    } else if (ends_a_line(unread_.front())) {
      if (!unread_.starts_with("\r\n")) ++line_number_;
      skip(1);
    } else {
      return unread_;
    }
  }
}

void RowBytes::end_row(std::size_t size) {
  if (size == unread_.size() && !has_ended_)
    throw InputError{"line {} is longer than {} KiB, the limit", line_number_, longest_row >> 10U};
  skip(size);
}

std::unique_ptr<Rows> Rows::of(input::Stream& stream) {
  RowBytes bytes{stream};
  const std::string_view first = bytes.next_row();
  const std::size_t start = first.find_first_not_of(" \t");
  if (start == std::string_view::npos) return nullptr;
  if (first.substr(0, longest_row).find('\0') != std::string_view::npos) throw InputError{"it is not text"};
  return first[start] == '{' ? json_rows(bytes) : table_rows(bytes);
}

}  // namespace gcmeter::sources::requests
