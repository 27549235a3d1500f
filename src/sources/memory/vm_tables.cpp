#include "sources/memory/vm_tables.hpp"

#include <elf.h>

#include <algorithm>

namespace gcmeter::sources::memory {
namespace {

constexpr std::size_t most_rows = 8192;

/// The values of the exported variables that say where the tables are, and how their rows are laid out.
class Exports {
 public:
  Exports(const Memory& memory, Address library) {
    const auto header = memory.at<Elf64_Ehdr>(library);
    require(std::ranges::equal(std::span{header.e_ident}.first(SELFMAG), std::string_view{ELFMAG}) &&
            header.e_ident[EI_CLASS] == ELFCLASS64);
    std::map<std::int64_t, Address> parts;
    for (std::size_t i = 0; i < std::min<std::size_t>(header.e_phnum, 64) && parts.empty(); ++i) {
      const auto segment = memory.at<Elf64_Phdr>(library + header.e_phoff + (i * sizeof(Elf64_Phdr)));
      for (std::size_t row = 0; segment.p_type == PT_DYNAMIC && row < 256; ++row) {
        const auto entry = memory.at<Elf64_Dyn>(library + segment.p_vaddr + (row * sizeof(Elf64_Dyn)));
        if (entry.d_tag == DT_NULL) break;
        // Not every loader turns these into addresses.
        parts[entry.d_tag] = entry.d_un.d_ptr < library ? library + entry.d_un.d_ptr : entry.d_un.d_ptr;
      }
    }
    read_symbols(memory, library, parts[DT_SYMTAB], parts[DT_STRTAB]);
  }

  std::uint64_t operator()(const std::string& name) const {
    const auto found = values_.find(name);
    require(found != values_.end());
    return found->second;
  }

 private:
  /// Only a hash table says how many symbols there are, so it reads until it has enough.
  void read_symbols(const Memory& memory, Address library, Address symbols, Address names) {
    constexpr std::string_view prefix = "gHotSpotVM";
    constexpr std::size_t in_the_three_tables = 20;
    for (std::size_t i = 0; i < 16 * most_rows && values_.size() < in_the_three_tables; ++i) {
      const auto symbol = memory.at<Elf64_Sym>(symbols + (i * sizeof(Elf64_Sym)));
      if (symbol.st_size != sizeof(Address) || symbol.st_shndx == SHN_UNDEF ||
          memory.bytes(names + symbol.st_name, prefix.size()) != prefix)
        continue;
      const std::string name = memory.text(names + symbol.st_name + prefix.size());
      if (!name.starts_with("Long")) values_[name] = memory.pointer(library + symbol.st_value);
    }
  }

  std::map<std::string, std::uint64_t> values_;
};

bool is_wanted_type(std::string_view name) {
  // clang-format off
  constexpr auto types = std::to_array<std::string_view>({
      "Array<int>", "Array<u1>", "Array<u2>", "CodeBlob", "CodeCache", "CodeHeap", "CollectedHeap", "CompiledMethod",
      "CompressedKlassPointers", "CompressedOops", "ConstMethod", "ConstantPool", "Flag", "GenericGrowableArray",
      "GrowableArray<int>", "GrowableArrayBase", "HeapBlock", "HeapBlock::Header", "InstanceKlass", "JVMFlag",
      "JavaThread", "Klass", "MemRegion", "Method", "OSThread", "PerfMemory", "Symbol", "SystemDictionary", "Thread",
      "Threads", "ThreadsList", "ThreadsSMRSupport", "Universe", "VirtualSpace", "arrayOopDesc", "java_lang_Class",
      "nmethod", "vmClasses"});
  // clang-format on
  // JDK 21 has two versions of ZGC, and the names of the older begin with an X.
  return std::ranges::binary_search(types, name) || name.starts_with('Z') || name.starts_with('X');
}

/// A well-known class is an element of an array, whose name differs in each release.
std::string key_of(const std::string& type, const std::string& field) {
  for (const char* known : {"Thread", "String", "Object"}) {
    if (field.find(std::string{"::"} + known + "_klass_knum") != std::string::npos)
      return std::string{"class "} + known;
  }
  return type + "::" + field;
}

}  // namespace

VmTables::VmTables(const Memory& memory, Address library) {
  const CachedMemory cached{memory};
  const Exports exports{cached, library};
  const auto each_row = [&](const std::string& table, const std::string& name_column, const auto& visit) {
    const std::uint64_t stride = exports(table + "EntryArrayStride");
    const std::uint64_t name_at = exports(table + "Entry" + name_column + "Offset");
    Address row = exports(table + 's');
    const auto cell = [&](const char* column) { return row + exports(table + "Entry" + column + "Offset"); };
    for (std::size_t count = 0; cached.pointer(row + name_at) != 0; ++count, row += stride) {
      require(count < most_rows);
      visit(cached.text(cached.pointer(row + name_at)), cell);
    }
  };
  each_row("Struct", "TypeName", [&](const std::string& type, const auto& cell) {
    if (!is_wanted_type(type)) return;
    const std::string key = key_of(type, cached.text(cached.pointer(cell("FieldName"))));
    const bool is_static = cached.at<std::int32_t>(cell("IsStatic")) != 0;
    entries_[key] = {cached.pointer(cell(is_static ? "Address" : "Offset")),
                     cached.text(cached.pointer(cell("TypeString")))};
  });
  each_row("Type", "TypeName", [&](const std::string& type, const auto& cell) {
    if (is_wanted_type(type)) entries_[type] = {cached.pointer(cell("Size"))};
  });
  each_row("IntConstant", "Name", [&](const std::string& name, const auto& cell) {
    if (name.starts_with("_thread_in_") || name.starts_with("FieldInfo::") || name.starts_with("FIELDINFO_") ||
        name == "InstanceKlass::fully_initialized")
      entries_[name] = {cached.at<std::uint32_t>(cell("Value"))};
  });
}

const VmTables::Entry& VmTables::find(std::initializer_list<std::string_view> names) const {
  for (const std::string_view name : names) {
    if (const auto found = entries_.find(name); found != entries_.end()) return found->second;
  }
  throw Unreadable{};
}

}  // namespace gcmeter::sources::memory
