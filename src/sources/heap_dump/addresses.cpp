#include "sources/heap_dump/addresses.hpp"

namespace gcmeter::sources::heap_dump {

void Addresses::number() {
  std::vector<std::pair<Id, Block*>> in_order{blocks_.begin(), blocks_.end()};
  std::ranges::sort(in_order);
  std::uint64_t count = 0;
  for (const auto& [address, block] : in_order) {
    block->first = static_cast<Node>(count);
    for (std::size_t word = 0; word < words; ++word) {
      block->before[word] = static_cast<std::uint16_t>(count - block->first);
      count += static_cast<std::uint64_t>(std::popcount(block->bits[word]));
    }
    if (count >= no_node - 2) throw InputError{"it has more than {} objects, the limit", no_node - 3};
  }
  count_ = static_cast<Node>(count);
}

std::uint64_t Addresses::gap_after(Id address) const {
  const Block* block = block_of(address);
  std::uint64_t later = ~(bit_of(address) | (bit_of(address) - 1));
  for (std::size_t word = word_of(address); block != nullptr && word < words; ++word, later = UINT64_MAX) {
    if (const std::uint64_t bits = block->bits[word] & later; bits != 0)
      return (8 * ((64 * word) + static_cast<std::size_t>(std::countr_zero(bits)))) - (address % (1U << block_shift));
  }
  return 0;
}

}  // namespace gcmeter::sources::heap_dump
