#include "sources/requests/request_store.hpp"

#include <boost/sort/pdqsort/pdqsort.hpp>

#include <algorithm>
#include <queue>

namespace gcmeter::sources::requests {
namespace {

using model::Period;

/// With the buffers below, reading so many takes 16 MiB.
constexpr std::size_t most_batches = 4096;
constexpr std::size_t buffered_requests = 256;

/// Reads one sorted batch.
class Cursor {
 public:
  Cursor(const input::Spool& spool, ByteRange range) : spool_{&spool}, range_{range} { fill(); }

  std::span<const Period> unread() const { return std::span{buffer_}.subspan(next_); }
  void skip(std::size_t count) {
    next_ += count;
    if (next_ == buffer_.size()) fill();
  }

 private:
  void fill() {
    buffer_.resize(std::min<std::size_t>(buffered_requests, (range_.to - range_.from) / sizeof(Period)));
    next_ = 0;
    std::span<char> room{reinterpret_cast<char*>(buffer_.data()), buffer_.size() * sizeof(Period)};
    while (!room.empty()) {
      const std::size_t size = spool_->read(range_.from, room);
      if (size == 0) throw InputError{"a temporary file was cut short"};
      range_.from += size;
      room = room.subspan(size);
    }
  }

  const input::Spool* spool_;
  ByteRange range_;
  std::vector<Period> buffer_;
  std::size_t next_ = 0;
};

}  // namespace

void RequestStore::close_batch() {
  if (batches_.size() == most_batches) throw InputError{"more than {} requests, the limit", most_batches * batch_size};
  // Of requests with one stamp the longest comes first, so that the order of the file plays no part.
  boost::sort::pdqsort_branchless(batch_.begin(), batch_.end(), [](const Period& a, const Period& b) {
    return a.from < b.from || (a.from == b.from && a.to > b.to);
  });
  const std::uint64_t from = spool_.size();
  spool_.append({reinterpret_cast<const char*>(batch_.data()), batch_.size() * sizeof(Period)});
  batches_.push_back({from, spool_.size()});
  batch_.clear();
}

void RequestStore::finish() {
  if (!batch_.empty()) close_batch();
  batch_.shrink_to_fit();
}

void RequestStore::read(const model::RequestLog::OnRequests& on_requests) const {
  std::vector<Cursor> cursors;
  using Turn = std::pair<std::int64_t, std::size_t>;
  std::priority_queue<Turn, std::vector<Turn>, std::greater<>> turns;
  for (const ByteRange batch : batches_)
    turns.emplace(cursors.emplace_back(spool_, batch).unread().front().from, turns.size());
  std::vector<Period> merged;
  while (!turns.empty()) {
    const std::size_t index = turns.top().second;
    turns.pop();
    Cursor& cursor = cursors[index];
    const std::int64_t until = turns.empty() ? INT64_MAX : turns.top().first;
    const std::span<const Period> unread = cursor.unread();
    const auto later = std::ranges::find_if(unread, [until](const Period& each) { return each.from > until; });
    merged.insert(merged.end(), unread.begin(), later);
    cursor.skip(static_cast<std::size_t>(later - unread.begin()));
    if (!cursor.unread().empty()) turns.emplace(cursor.unread().front().from, index);
    if (merged.size() < buffered_requests && !turns.empty()) continue;
    on_requests(merged);
    merged.clear();
  }
}

}  // namespace gcmeter::sources::requests
