#include "sources/memory/java_names.hpp"

#include <boost/locale/encoding_utf.hpp>

#include <algorithm>
#include <optional>
#include <vector>

namespace gcmeter::sources::memory {
namespace {

std::vector<Address> code_heaps(const Memory& memory, const VmTables& vm) {
  constexpr std::uint32_t most_heaps = 8;
  if (!vm.has("CodeCache::_heaps")) return {memory.pointer(vm("CodeCache::_heap"))};
  const Address list = memory.pointer(vm("CodeCache::_heaps"));
  const auto count = memory.at<std::uint32_t>(list + vm({"GrowableArrayBase::_len", "GenericGrowableArray::_len"}));
  std::vector<Address> heaps(std::min(count, most_heaps));
  const Address first = memory.pointer(list + vm("GrowableArray<int>::_data"));
  for (std::size_t i = 0; i < heaps.size(); ++i) heaps[i] = memory.pointer(first + (i * sizeof(Address)));
  return heaps;
}

/// A heap's map has a byte for each segment, which says how far to go back towards the start of its block.
Address blob_at(const Memory& memory, const VmTables& vm, Address code) {
  constexpr int most_steps = 4096;
  constexpr std::uint8_t free_segment = 0xFF;
  for (const Address heap : code_heaps(memory, vm)) {
    const Address space = heap + vm("CodeHeap::_memory");
    const Address low = memory.pointer(space + vm("VirtualSpace::_low"));
    if (code < low || code >= memory.pointer(space + vm("VirtualSpace::_high"))) continue;
    const Address map = memory.pointer(heap + vm("CodeHeap::_segmap") + vm("VirtualSpace::_low"));
    const auto shift = memory.at<std::uint32_t>(heap + vm("CodeHeap::_log2_segment_size"));
    require(shift < 32);
    std::uint64_t segment = (code - low) >> shift;
    for (int step = 0; step < most_steps; ++step) {
      const auto back = memory.at<std::uint8_t>(map + segment);
      if (back == 0) return low + (segment << shift) + vm("HeapBlock");
      require(back != free_segment && back <= segment);
      segment -= back;
    }
  }
  throw Unreadable{};
}

}  // namespace

std::string method_at(const Memory& memory, const VmTables& vm, Address code) {
  const Metadata metadata{memory, vm};
  const Address blob = blob_at(memory, vm, code);
  require(memory.text(metadata.follow(blob, "CodeBlob::_name")) == "nmethod");
  const Address method = metadata.follow(memory.pointer(blob + vm({"CompiledMethod::_method", "nmethod::_method"})),
                                         "Method::_constMethod");
  const Address pool = metadata.follow(method, "ConstMethod::_constants");
  std::string name =
      metadata.symbol(metadata.follow(metadata.follow(pool, "ConstantPool::_pool_holder"), "Klass::_name"));
  std::ranges::replace(name, '/', '.');
  return name + '.' + metadata.constant(pool, memory.at<std::uint16_t>(method + vm("ConstMethod::_name_index")));
}

std::string name_of_thread(const Memory& memory, const VmTables& vm, ObjectLayout layout, Address java_thread) {
  const Metadata metadata{memory, vm};
  const auto reference = [&](Address object, std::string_view known_class, std::string_view field) {
    const auto offset = metadata.offset_of(metadata.known(known_class), field);
    if (!offset) throw Unreadable{};
    return metadata.reference_at(object + *offset, layout);
  };
  Address thread = metadata.follow(java_thread, "JavaThread::_threadObj");
  if (vm.type_of({"JavaThread::_threadObj"}) == "OopHandle") thread = memory.pointer(thread);
  const Address name = reference(thread, "class Thread", "name");
  const Address array = reference(name, "class String", "value");

  // An array's length takes the room that a shorter pointer to its class leaves in the header, or else follows it.
  std::uint64_t length_at = vm("arrayOopDesc") - (layout.compressed_classes ? 4 : 0);
  if (layout.compact_headers) length_at = sizeof(Address);
  const auto length = memory.at<std::uint32_t>(array + length_at);
  require(length <= longest_name);
  // Before JDK 9 a string is an array of UTF-16 characters. Since then it has bytes, and says what they mean.
  const auto coder = metadata.offset_of(metadata.known("class String"), "coder");
  const std::size_t width = !coder || memory.at<std::uint8_t>(name + *coder) != 0 ? 2 : 1;
  // After a whole pointer to its class, some releases pad the length. The class knows the size of the header.
  std::uint64_t data_at = length_at + sizeof length;
  if (!layout.compressed_classes) {
    const Address type = memory.pointer(array + sizeof(Address));
    data_at = (memory.at<std::uint32_t>(type + vm("Klass::_layout_helper")) >> 16U) & 0xFFU;
  }
  const std::string bytes = memory.bytes(array + data_at, coder ? length : 2 * std::size_t{length});
  std::u16string characters;
  for (std::size_t i = 0; i + width <= bytes.size(); i += width) {
    const auto byte = [&](std::size_t at) -> std::uint64_t { return static_cast<unsigned char>(bytes[at]); };
    characters += static_cast<char16_t>(width == 1 ? byte(i) : byte(i) | (byte(i + 1) << 8U));
  }
  return checked_name(boost::locale::conv::utf_to_utf<char>(characters));
}

}  // namespace gcmeter::sources::memory
