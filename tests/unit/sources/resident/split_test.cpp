#include <gmock/gmock.h>
#include <rapidcheck/gtest.h>

#include <cstring>

#include "sources/polled/resident_event.hpp"
#include "sources/resident/glibc_malloc.hpp"
#include "sources/resident/unclaimed.hpp"

namespace gcmeter::sources::resident {
namespace {

Address any_below(Address limit) {
  return *rc::gen::resize(100, rc::gen::inRange<Address>(0, limit));
}

RC_GTEST_PROP(Unclaimed, GivesEachAddressOnce, ()) {
  constexpr Address size = 200;
  Unclaimed unclaimed;
  std::vector<bool> is_free(size + 50);
  for (Address at = any_below(9); at < size; at += any_below(9)) {
    const Range piece{at, at += 1 + any_below(30)};
    unclaimed.add(piece);
    for (Address each = piece.begin; each < piece.end; ++each) is_free[each] = true;
  }
  for (int turn = 0; turn < 20; ++turn) {
    const Address begin = any_below(size);
    const Range wanted{begin, begin + any_below(40)};
    RC_ASSERT((unclaimed.piece_at(begin).size() > 0) == is_free[begin]);
    for (const Range piece : unclaimed.take(wanted)) {
      for (Address each = piece.begin; each < piece.end; ++each) {
        RC_ASSERT(each >= wanted.begin && each < wanted.end && is_free[each]);
        is_free[each] = false;
      }
    }
    for (Address each = wanted.begin; each < wanted.end; ++each) RC_ASSERT(!is_free[each]);
  }
  for (Address each = 0; each < is_free.size(); ++each)
    RC_ASSERT((unclaimed.piece_at(each).size() > 0) == is_free[each]);
}

/// Chunks as glibc lays them out. The last is the room that has not been handed out.
struct ArenaImage : memory::Memory {
  static constexpr Address base = 64 << 20U;

  bool read(Address from, std::span<char> bytes) const override {
    if (from < base || from - base + bytes.size() > 8 * words.size()) return false;
    std::memcpy(bytes.data(), &words[(from - base) / 8], bytes.size());
    return true;
  }
  void add(std::uint64_t size, bool is_free) {
    words.insert(words.end(), {free_before, size | (free_before == 0 ? 1U : 0U)});
    words.resize(words.size() + (size / 8) - 2);
    free_before = is_free ? size : 0;
  }
  std::optional<std::int64_t> freed() const {
    const Range all{base, base + (8 * words.size())};
    return freed_in(*this, {all, all}, [](Address) { return true; });
  }

  std::vector<std::uint64_t> words;
  std::uint64_t free_before = 0;
};

ArenaImage any_arena(std::int64_t& whole_pages) {
  ArenaImage arena;
  for (int count = 0; count < 30; ++count) {
    const std::uint64_t size = 48 + (16 * any_below(*rc::gen::element<Address>(8, 3000)));
    const bool is_free = count == 29 || (count < 28 && arena.free_before == 0 && *rc::gen::arbitrary<bool>());
    const std::uint64_t begin = 8 * arena.words.size();
    const auto pages = static_cast<std::int64_t>(((begin + size) / page_size()) - ((begin + 47) / page_size()) - 1);
    if (is_free) whole_pages += std::max<std::int64_t>(pages, 0);
    arena.add(size, is_free);
  }
  return arena;
}

RC_GTEST_PROP(GlibcMalloc, CountsTheWholePagesOfFreeChunks, ()) {
  std::int64_t pages = 0;
  const ArenaImage arena = any_arena(pages);
  RC_ASSERT(arena.freed() == pages * static_cast<std::int64_t>(page_size()));
}

RC_GTEST_PROP(GlibcMalloc, AWalkThroughDamageEndsWithinTheArena, ()) {
  std::int64_t pages = 0;
  ArenaImage arena = any_arena(pages);
  for (std::uint64_t& word : arena.words) {
    if (word != 0 && any_below(10) == 0) word = *rc::gen::arbitrary<std::uint64_t>();
  }
  RC_ASSERT(arena.freed().value_or(0) <= 8 * std::ssize(arena.words));
}

TEST(ResidentEvent, KeepsAReadingAndWhatItLacks) {
  using enum model::Use;
  model::Memory reading{.limit = 1 << 30, .parts = {{heap, 1 << 20}, {stacks, 4096}, {other, 8192}}, .direct_bytes = 0};
  reading.container = {.own = 2048, .tmpfs = 1024};
  const model::Memory kept = polled::reading_in(polled::event_of(reading, 5));
  EXPECT_EQ(kept.resident, (1 << 20) + 4096 + 8192);
  EXPECT_THAT(kept.parts.back().includes, testing::ElementsAre(metaspace, code_cache, gc, model::Use::malloc));
  EXPECT_EQ(kept.direct_bytes, 0);
  EXPECT_EQ(kept.malloc_free, std::nullopt);
  EXPECT_EQ(kept.container.value().held(), 3072);
}

}  // namespace
}  // namespace gcmeter::sources::resident
