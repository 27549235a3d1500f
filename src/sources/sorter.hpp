#pragma once

#include <algorithm>
#include <array>
#include <map>
#include <queue>
#include <vector>

#include "sources/record_file.hpp"

namespace gcmeter::sources {

using SortKey = std::array<std::int64_t, 3>;
/// For each value that the first element of a key has, where the records are that have it.
using SortedParts = std::map<std::int64_t, ByteRange>;

/// Sorts records that are too many for memory, by writing sorted batches to a temporary file and merging them. Records
/// with equal keys keep their order. It throws `InputError`.
template <class Head>
class Sorter {
 public:
  void add(const SortKey& key, const Head& head, std::string_view text) {
    constexpr std::size_t batch_size = std::size_t{8} << 20U;
    batch_.push_back({{key, head}, texts_.size(), text.size()});
    if (texts_.append(text).size() + (batch_.size() * sizeof(Waiting)) >= batch_size) write_batch();
  }

  SortedParts append_to(RecordFile<Head>& sorted) {
    write_batch();
    struct Batch {
      RecordFile<Keyed>::Reader reader;
      Keyed next{};
      std::string_view text{};
    };
    std::vector<Batch> batches;
    using Turn = std::pair<SortKey, std::size_t>;
    std::priority_queue<Turn, std::vector<Turn>, std::greater<>> turns;
    const auto advance = [&](std::size_t i) {
      if (batches[i].reader.next(batches[i].next, batches[i].text)) turns.emplace(batches[i].next.key, i);
    };
    for (const ByteRange range : written_) batches.push_back({file_.read(range)});
    for (std::size_t i = 0; i < batches.size(); ++i) advance(i);
    SortedParts parts;
    while (!turns.empty()) {
      const std::size_t i = turns.top().second;
      turns.pop();
      ByteRange& part = parts.try_emplace(batches[i].next.key[0], ByteRange{.from = sorted.end()}).first->second;
      sorted.append(batches[i].next.head, batches[i].text);
      part.to = sorted.end();
      advance(i);
    }
    return parts;
  }

 private:
  struct Keyed {
    SortKey key{};
    Head head{};
  };
  struct Waiting : Keyed {
    std::size_t offset;  ///< Of its text, in `texts_`.
    std::size_t size;
  };

  void write_batch() {
    std::ranges::stable_sort(batch_, {}, &Keyed::key);
    const std::uint64_t from = file_.end();
    for (const Waiting& each : batch_) file_.append(each, std::string_view{texts_}.substr(each.offset, each.size));
    written_.push_back({from, file_.end()});
    batch_.clear();
    texts_.clear();
  }

  std::vector<Waiting> batch_;
  std::string texts_;
  RecordFile<Keyed> file_;
  std::vector<ByteRange> written_;
};

}  // namespace gcmeter::sources
