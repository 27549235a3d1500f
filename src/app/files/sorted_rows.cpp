#include "app/files/sorted_rows.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <set>

#include "sources/input/spool.hpp"

namespace gcmeter::app {
namespace {

constexpr std::size_t rows_in_a_batch = 16384;
/// No line is longer, since names are not.
constexpr std::size_t read_ahead = 4096;
using OrderBytes = std::array<char, sizeof(std::int64_t)>;

/// Each entry of a batch is its order, and then its line.
class BatchReader {
 public:
  BatchReader(const sources::input::Spool& spool, std::uint64_t offset, std::uint64_t end)
      : spool_{&spool}, offset_{offset}, end_{end} {}

  /// Moves to the next entry, if there is one.
  bool advance() {
    at_ += size_;
    while (buffer_.size() - at_ < read_ahead && offset_ < end_) {
      buffer_.erase(0, std::exchange(at_, 0));
      std::array<char, read_ahead> more{};
      const std::size_t count = spool_->read(offset_, std::span{more}.first(std::min(read_ahead, end_ - offset_)));
      if (count == 0) throw InputError{"a temporary file has lost its content"};
      buffer_.append(more.data(), count);
      offset_ += count;
    }
    if (at_ == buffer_.size()) return false;
    size_ = buffer_.find('\n', at_ + sizeof(OrderBytes)) + 1 - at_;
    return true;
  }

  std::int64_t order() const {
    OrderBytes bytes{};
    buffer_.copy(bytes.data(), bytes.size(), at_);
    return std::bit_cast<std::int64_t>(bytes);
  }
  std::string_view line() const { return std::string_view{buffer_}.substr(at_, size_).substr(sizeof(OrderBytes)); }

 private:
  const sources::input::Spool* spool_;
  std::uint64_t offset_;
  std::uint64_t end_;
  std::string buffer_;
  std::size_t at_ = 0;
  std::size_t size_ = 0;
};

}  // namespace

SortedRows::SortedRows(ToLine to_line) : to_line_{to_line}, spool_{std::make_shared<sources::input::Spool>()} {}

void SortedRows::add(int run, const model::CollectionRow& row) {
  auto& rows = unsorted_[run];
  rows.emplace_back(row.order, to_line_(row));
  if (rows.size() == rows_in_a_batch) end_run(run);
}

void SortedRows::end_run(int run) {
  auto rows = unsorted_.extract(run);
  if (!rows) return;
  std::ranges::stable_sort(rows.mapped(), {}, &std::pair<std::int64_t, std::string>::first);
  std::string bytes;
  for (const auto& [order, line] : rows.mapped())
    bytes.append(std::bit_cast<OrderBytes>(order).data(), sizeof(OrderBytes)).append(line);
  batches_[run].push_back({spool_->size(), spool_->size() + bytes.size()});
  spool_->append(bytes);
}

void SortedRows::read(int run, const std::function<void(std::string_view)>& on_line) const {
  const auto found = batches_.find(run);
  if (found == batches_.end()) return;
  std::vector<BatchReader> readers;
  std::set<std::pair<std::int64_t, std::size_t>> next;
  const auto advance = [&](std::size_t i) {
    if (readers[i].advance()) next.emplace(readers[i].order(), i);
  };
  for (const Batch& batch : found->second) {
    readers.emplace_back(*spool_, batch.offset, batch.end);
    advance(readers.size() - 1);
  }
  while (!next.empty()) {
    const std::size_t first = next.extract(next.begin()).value().second;
    on_line(readers[first].line());
    advance(first);
  }
}

}  // namespace gcmeter::app
