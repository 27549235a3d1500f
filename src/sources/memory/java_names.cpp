#include "sources/memory/java_names.hpp"

#include <boost/locale/encoding_utf.hpp>

#include <algorithm>
#include <optional>
#include <vector>

namespace gcmeter::sources::memory {
namespace {

constexpr std::size_t longest_name = 1024;
constexpr std::size_t most_fields = 256;

/// Names have no control characters, and stray memory nearly always has.
std::string checked(std::string name) {
  require(!name.empty() && std::ranges::none_of(name, [](unsigned char c) { return c < ' ' || c == 0x7F; }));
  return name;
}

class Metadata {
 public:
  Metadata(const Memory& memory, const VmTables& vm) : memory_{memory}, vm_{vm} {}

  Address follow(Address object, std::string_view field) const { return memory_.pointer(object + vm_(field)); }

  std::string symbol(Address address) const {
    const auto length = memory_.at<std::uint16_t>(address + vm_("Symbol::_length"));
    require(length <= longest_name);
    return checked(memory_.bytes(address + vm_("Symbol::_body"), length));
  }

  std::string constant(Address pool, std::uint64_t index) const {
    constexpr Address without_tag = ~Address{3};
    return symbol(memory_.pointer(pool + vm_("ConstantPool") + (index * sizeof(Address))) & without_tag);
  }

  /// In the objects of a well-known class.
  std::optional<std::uint64_t> offset_of(std::string_view known_class, std::string_view field) const {
    const Address type = memory_.pointer(vm_(known_class));
    const Address pool = follow(type, "InstanceKlass::_constants");
    for (const auto& [name, offset] :
         vm_.has("InstanceKlass::_fields") ? fields_in_rows(type) : fields_in_a_stream(type)) {
      if (constant(pool, name) == field) return offset;
    }
    return std::nullopt;
  }

 private:
  /// The index of each name, and the offset.
  using Fields = std::vector<std::pair<std::uint64_t, std::uint64_t>>;

  Fields fields_in_rows(Address type) const {
    const Address rows = follow(type, "InstanceKlass::_fields") + vm_("Array<u2>::_data");
    const auto count = memory_.at<std::uint16_t>(type + vm_("InstanceKlass::_java_fields_count"));
    require(count <= most_fields && vm_("FIELDINFO_TAG_SIZE") < 16);
    Fields fields;
    for (std::uint64_t row = 0; row < count; ++row) {
      const auto cell = [&](std::string_view column) -> std::uint64_t {
        return memory_.at<std::uint16_t>(rows + (2 * ((row * vm_("FieldInfo::field_slots")) + vm_(column))));
      };
      const std::uint64_t packed =
          cell("FieldInfo::low_packed_offset") | (cell("FieldInfo::high_packed_offset") << 16U);
      fields.emplace_back(cell("FieldInfo::name_index_offset"), packed >> vm_("FIELDINFO_TAG_SIZE"));
    }
    return fields;
  }

  /// From JDK 21. A number is up to five digits to the base 64, each plus one, and a digit below 191 is its last.
  Fields fields_in_a_stream(Address type) const {
    Address at = follow(type, "InstanceKlass::_fieldinfo_stream") + vm_("Array<u1>::_data");
    const auto next = [&] {
      std::uint64_t number = 0;
      for (unsigned shift = 0; shift < 30; shift += 6) {
        const std::uint64_t digit = memory_.at<std::uint8_t>(at++) - 1U;
        number += digit << shift;
        if (digit < 191) break;
      }
      return number;
    };
    const std::uint64_t count = next();
    require(count <= most_fields);
    next();  // The count of the JVM's own fields.
    Fields fields;
    while (fields.size() < count) {
      // Its name, signature, offset, access and flags.
      const std::array row{next(), next(), next(), next(), next()};
      fields.emplace_back(row[0], row[2]);
      for (const char* optional_part : {"initialized", "generic", "contended"}) {
        const std::uint64_t bit = vm_(std::string{"FieldInfo::FieldFlags::_ff_"} + optional_part);
        if (bit < 32 && ((row[4] >> bit) & 1U) != 0) next();
      }
    }
    return fields;
  }

  const Memory& memory_;
  const VmTables& vm_;
};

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
    const auto offset = metadata.offset_of(known_class, field);
    if (!offset) throw Unreadable{};
    if (!layout.compressed_references) return memory.pointer(object + *offset);
    const Address base = memory.pointer(
        vm({"CompressedOops::_base", "CompressedOops::_narrow_oop._base", "Universe::_narrow_oop._base"}));
    const auto shift = memory.at<std::uint32_t>(
        vm({"CompressedOops::_shift", "CompressedOops::_narrow_oop._shift", "Universe::_narrow_oop._shift"}));
    require(shift < 16);
    return base + (Address{memory.at<std::uint32_t>(object + *offset)} << shift);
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
  const auto coder = metadata.offset_of("class String", "coder");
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
  return checked(boost::locale::conv::utf_to_utf<char>(characters));
}

}  // namespace gcmeter::sources::memory
