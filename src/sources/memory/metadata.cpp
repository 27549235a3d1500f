#include "sources/memory/metadata.hpp"

#include <algorithm>

namespace gcmeter::sources::memory {
namespace {

constexpr std::size_t most_fields = 256;

}  // namespace

std::string checked_name(std::string name) {
  require(!name.empty() && std::ranges::none_of(name, [](unsigned char c) { return c < ' ' || c == 0x7F; }));
  return name;
}

std::string Metadata::symbol(Address address) const {
  const auto length = memory_.at<std::uint16_t>(address + vm_("Symbol::_length"));
  require(length <= longest_name);
  return checked_name(memory_.bytes(address + vm_("Symbol::_body"), length));
}

std::string Metadata::constant(Address pool, std::uint64_t index) const {
  constexpr Address without_tag = ~Address{3};
  return symbol(memory_.pointer(pool + vm_("ConstantPool") + (index * sizeof(Address))) & without_tag);
}

bool Metadata::has_name(Address type, std::string_view name) const {
  const Address own = follow(type, "Klass::_name");
  return memory_.at<std::uint16_t>(own + vm_("Symbol::_length")) == name.size() &&
         memory_.bytes(own + vm_("Symbol::_body"), name.size()) == name;
}

std::optional<std::uint64_t> Metadata::offset_of(Address type, std::string_view field) const {
  const Address pool = follow(type, "InstanceKlass::_constants");
  for (const auto& [name, offset] :
       vm_.has("InstanceKlass::_fields") ? fields_in_rows(type) : fields_in_a_stream(type)) {
    if (constant(pool, name) == field) return offset;
  }
  return std::nullopt;
}

/// Releases keep the base and the shift of compressed pointers in three places.
Address Metadata::widened(std::uint32_t narrow, const std::string& table, const std::string& group) const {
  const auto place = [&](const std::string& name) {
    return vm_({table + "::" + name, table + "::" + group + '.' + name, "Universe::" + group + '.' + name});
  };
  const auto shift = memory_.at<std::uint32_t>(place("_shift"));
  require(shift < 16);
  return narrow == 0 ? 0 : memory_.pointer(place("_base")) + (Address{narrow} << shift);
}

Address Metadata::reference_at(Address field, ObjectLayout layout) const {
  return layout.compressed_references ? widened(memory_.at<std::uint32_t>(field), "CompressedOops", "_narrow_oop")
                                      : memory_.pointer(field);
}

Address Metadata::class_of(Address object, ObjectLayout layout) const {
  constexpr unsigned bits_below_a_compact_class = 42;
  if (!layout.compressed_classes && !layout.compact_headers) return memory_.pointer(object + sizeof(Address));
  const std::uint32_t narrow = layout.compact_headers
                                   ? static_cast<std::uint32_t>(memory_.pointer(object) >> bits_below_a_compact_class)
                                   : memory_.at<std::uint32_t>(object + sizeof(Address));
  return widened(narrow, "CompressedKlassPointers", "_narrow_klass");
}

Metadata::Fields Metadata::fields_in_rows(Address type) const {
  const Address rows = follow(type, "InstanceKlass::_fields") + vm_("Array<u2>::_data");
  const auto count = memory_.at<std::uint16_t>(type + vm_("InstanceKlass::_java_fields_count"));
  require(count <= most_fields && vm_("FIELDINFO_TAG_SIZE") < 16);
  Fields fields;
  for (std::uint64_t row = 0; row < count; ++row) {
    const auto cell = [&](std::string_view column) -> std::uint64_t {
      return memory_.at<std::uint16_t>(rows + (2 * ((row * vm_("FieldInfo::field_slots")) + vm_(column))));
    };
    const std::uint64_t packed = cell("FieldInfo::low_packed_offset") | (cell("FieldInfo::high_packed_offset") << 16U);
    fields.emplace_back(cell("FieldInfo::name_index_offset"), packed >> vm_("FIELDINFO_TAG_SIZE"));
  }
  return fields;
}

/// From JDK 21. A number is up to five digits to the base 64, each plus one, and a digit below 191 is its last.
Metadata::Fields Metadata::fields_in_a_stream(Address type) const {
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

}  // namespace gcmeter::sources::memory
