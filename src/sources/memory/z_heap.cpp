#include "sources/memory/z_heap.hpp"

#include <bit>

namespace gcmeter::sources::memory {
namespace {

constexpr unsigned granule_shift = 21;
/// Only small objects are followed.
constexpr unsigned object_shift = 3;
constexpr std::uint64_t most_entries = 1U << 20U;

constexpr std::uint64_t low_bits(unsigned count) {
  return (std::uint64_t{1} << count) - 1;
}

/// With generations, the colour is in the low bits. On x86 the highest of those overlap the zeros of the address.
Address without_colour(Address pointer) {
  constexpr unsigned colour_bits = 16;
#ifdef __x86_64__
  constexpr unsigned first_bit_of_remapping = 12;
  const auto own_bit = static_cast<unsigned>(std::countr_zero(pointer >> first_bit_of_remapping));
  return pointer >> std::min(first_bit_of_remapping + own_bit + 1, colour_bits);
#else
  return pointer >> colour_bits;
#endif
}

std::vector<std::uint64_t> words_at(const Memory& memory, Address first, std::uint64_t count) {
  require(count <= most_entries);
  std::vector<std::uint64_t> words(count);
  require(memory.read(first, {reinterpret_cast<char*>(words.data()), count * sizeof(Address)}));
  return words;
}

}  // namespace

ZHeap::ZHeap(const Memory& memory, const VmTables& vm, bool has_generations)
    : memory_{memory},
      vm_{vm},
      has_generations_{has_generations},
      letter_{!has_generations && vm.has("XCollectedHeap") ? "X" : "Z"},
      is_jdk_11_{vm.has("ZPage::_forwarding")} {}

std::uint64_t ZHeap::global(const std::string& name) const {
  const Address globals = memory_.pointer(vm("GlobalsForVMStructs::_instance_p"));
  return memory_.pointer(memory_.pointer(globals + vm("GlobalsForVMStructs::_" + letter_ + name)));
}

/// With generations, the JVM's tables do not say where the maps are. Each generation lies in the heap's own structure,
/// and has a pointer to the table of pages, then the length of its map, and then the map.
std::vector<Address> ZHeap::maps_of_forwardings(Address collector, Address page_table) const {
  if (!has_generations_) {
    return {memory_.pointer(collector + vm("CollectedHeap::_heap") + vm("Heap::_forwarding_table") +
                            vm("GranuleMapForForwarding::_map"))};
  }
  const std::vector<std::uint64_t> words = words_at(memory_, collector, vm("CollectedHeap") / sizeof(Address));
  std::vector<Address> maps;
  for (std::size_t i = 2; i < words.size(); ++i) {
    if (words[i - 2] == page_table && std::has_single_bit(words[i - 1])) maps.push_back(words[i]);
  }
  require(maps.size() == 2);
  return maps;
}

std::vector<ZHeap::Forwarding> ZHeap::forwardings_for(std::uint64_t offset) const {
  const Address collector = memory_.pointer(vm_("Universe::_collectedHeap"));
  const Address page_table =
      collector + vm("CollectedHeap::_heap") + vm(is_jdk_11_ ? "Heap::_pagetable" : "Heap::_page_table");
  const std::uint64_t slot = (offset >> granule_shift) * sizeof(Address);
  const std::uint64_t page_start = offset & ~low_bits(granule_shift);
  if (is_jdk_11_) {
    const Address pages = memory_.pointer(page_table + vm("AddressRangeMapForPageTable::_map"));
    const Address table = (memory_.pointer(pages + slot) & ~Address{1}) + vm("Page::_forwarding");
    return {{page_start, memory_.pointer(table + vm("ForwardingTable::_table")),
             memory_.pointer(table + vm("ForwardingTable::_size"))}};
  }
  std::vector<Forwarding> found;
  for (const Address map : maps_of_forwardings(collector, page_table)) {
    if (const Address own = memory_.pointer(map + slot); own != 0)
      found.push_back({page_start, own + vm("Forwarding"), memory_.pointer(own + vm("Forwarding::_entries"))});
  }
  return found;
}

std::vector<Address> ZHeap::places_of(Address coloured) const {
  constexpr unsigned offset_bits_in_jdk_11 = 42;
  const Address address = has_generations_ ? without_colour(coloured) : coloured;
  if ((coloured & global(has_generations_ ? "PointerLoadBadMask" : "AddressBadMask")) == 0) return {address};
  const std::uint64_t mask = is_jdk_11_ ? low_bits(offset_bits_in_jdk_11) : global("AddressOffsetMask");
  std::vector<Address> places;
  for (const Forwarding& page : forwardings_for(address & mask)) {
    const std::uint64_t index = ((address & mask) - page.page_start) >> object_shift;
    for (const std::uint64_t entry : words_at(memory_, page.entries, page.length)) {
      // From the top, an entry has the object's index in its old page, its new offset, and a bit that it is in use.
      const bool is_its =
          is_jdk_11_ ? entry >> offset_bits_in_jdk_11 == index : entry >> 46U == index && entry % 2 == 1;
      if (is_its) places.push_back((address & ~mask) | ((is_jdk_11_ ? entry : entry >> 1U) & mask));
    }
  }
  places.push_back(address);
  return places;
}

}  // namespace gcmeter::sources::memory
