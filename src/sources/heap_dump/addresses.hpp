#pragma once

#include <boost/unordered/unordered_flat_map.hpp>

#include <array>
#include <bit>
#include <deque>

#include "sources/heap_dump/array.hpp"
#include "sources/heap_dump/dump_file.hpp"

namespace gcmeter::sources::heap_dump {

/// Numbers the objects in order of their addresses. It has a bit for every eight bytes of each block that holds any,
/// which is far less than a table of the addresses would take.
class Addresses {
 public:
  /// Addresses that lie too far apart for a file of this size are damage.
  explicit Addresses(std::size_t file_size) : most_blocks_{(file_size / sizeof(Block) / 2) + 65536} {}

  void add(Id address);
  /// After the last `add`.
  void number();

  Node count() const { return count_; }
  /// The largest power of two that divides them all.
  std::uint64_t alignment() const { return all_bits_ & (~all_bits_ + 1); }

  /// `no_node` if no object is there.
  Node operator()(Id address) const {
    const Block* block = block_of(address);
    const std::size_t word = word_of(address);
    if (block == nullptr || (block->bits[word] & bit_of(address)) == 0 || address % 8 != 0) return no_node;
    return block->first + block->before[word] +
           static_cast<Node>(std::popcount(block->bits[word] & (bit_of(address) - 1)));
  }
  /// From an object to the next. 0 if that is in another block.
  std::uint64_t gap_after(Id address) const;

 private:
  static constexpr std::size_t words = 64;
  static constexpr unsigned block_shift = 15;
  struct Block {
    Node first = 0;
    std::array<std::uint16_t, words> before{};
    std::array<std::uint64_t, words> bits{};
  };

  static std::size_t word_of(Id address) { return (address >> 9U) % words; }
  static std::uint64_t bit_of(Id address) { return std::uint64_t{1} << ((address >> 3U) % 64); }
  const Block* block_of(Id address) const {
    const auto found = blocks_.find(address >> block_shift);
    return found == blocks_.end() ? nullptr : found->second;
  }

  std::size_t most_blocks_;
  std::deque<Block> storage_;
  boost::unordered_flat_map<Id, Block*> blocks_;
  std::pair<Id, Block*> last_{UINT64_MAX, nullptr};
  Id all_bits_ = 0;
  Node count_ = 0;
};

inline void Addresses::add(Id address) {
  if (address >> block_shift != last_.first) {
    Block*& block = blocks_[address >> block_shift];
    if (block == nullptr) block = &storage_.emplace_back();
    if (storage_.size() > most_blocks_) throw InputError{"the heap dump is damaged: its objects lie all over"};
    last_ = {address >> block_shift, block};
  }
  std::uint64_t& bits = last_.second->bits[word_of(address)];
  if ((bits & bit_of(address)) != 0 || address % 8 != 0 || address == 0)
    throw InputError{"the heap dump is damaged, or not HotSpot's: no object can have the address {:#x}", address};
  bits |= bit_of(address);
  all_bits_ |= address;
}

}  // namespace gcmeter::sources::heap_dump
