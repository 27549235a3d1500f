#pragma once

#include <elf.h>

#include <cstring>
#include <map>
#include <vector>

#include "sources/memory/jvm_memory.hpp"

namespace gcmeter::sources::memory {

/// The memory of an imagined JVM, in a layout that no real one has. It has one flag, and a thread "late-one" in a.B.c.
class JvmImage : public Memory {
 public:
  static constexpr Address base = 0x10000;

  explicit JvmImage(bool is_modern) : is_modern_{is_modern} {
    bytes.resize(sizeof(Elf64_Ehdr));
    add_flags();
    add_thread();
    add_exports();
    used = bytes.size();
    bytes.resize(used + 8192);
  }

  bool read(Address from, std::span<char> into) const override {
    if (from < base || from - base > bytes.size() || into.size() > bytes.size() - (from - base)) return false;
    bytes.copy(into.data(), into.size(), from - base);
    return true;
  }

  /// All that gcmeter ever reads, as one text.
  static std::string read_all(JvmImage image) {
    const auto jvm = JvmMemory::open(std::make_unique<JvmImage>(std::move(image)), base);
    if (!jvm) return "";
    std::string text = jvm->counters() ? "counters " : "";
    for (const model::Flag& flag : jvm->read_flags()) text += flag.name + '=' + std::to_string(flag.value) + ' ';
    // The image describes none of these, unless it has been changed.
    const Memory& memory = jvm->memory();
    if (jvm->heap(memory) || !jvm->stacks(memory).empty() || !jvm->places_in_metaspace(memory).empty() ||
        jvm->direct_buffers(memory))
      text += "sizes ";
    const auto thread = jvm->only_running_thread();
    return thread ? text + jvm->name_of(*thread, "?") + ' ' + jvm->where_it_stopped(*thread).value_or("?") : text;
  }

  std::string bytes;
  std::size_t used = 0;

 private:
  using Words = std::vector<std::uint64_t>;
  using Members = std::vector<std::pair<std::string, std::uint64_t>>;

  Address put(const void* data, std::size_t size) {
    const Address at = base + bytes.size();
    bytes.append(static_cast<const char*>(data), size).append((8 - (size % 8)) % 8, '\0');
    return at;
  }
  Address put(const Words& words) { return put(words.data(), 8 * words.size()); }
  Address put_text(const std::string& text) { return put(text.c_str(), text.size() + 1); }

  void describe(const std::string& name, std::uint64_t place, bool is_static) {
    const std::map<std::string, std::string> types{{"JVMFlag::_type", "int"},
                                                   {"JavaThread::_threadObj", is_modern_ ? "OopHandle" : "oop"}};
    const std::size_t colons = name.find("::");
    structs_.insert(structs_.end(),
                    {put_text(name.substr(0, colons)), put_text(name.substr(colons + 2)),
                     put_text(types.contains(name) ? types.at(name) : ""), is_static ? 1U : 0U, place, place});
  }
  /// Each member takes a word.
  Address put_object(const Members& members) {
    Words words;
    for (const auto& [name, value] : members) {
      describe(name, 8 * words.size(), false);
      words.push_back(value);
    }
    return put(words);
  }
  void put_static(const std::string& name, std::uint64_t value) { describe(name, put({value}), true); }
  void add_size(const std::string& type, std::uint64_t size) { types_.insert(types_.end(), {put_text(type), size}); }
  void add_constants(const Members& constants) {
    for (const auto& [name, value] : constants) constants_.insert(constants_.end(), {put_text(name), value});
  }
  Address put_symbol(const std::string& text) {
    describe("Symbol::_body", 8, false);
    const Address symbol = put_object({{"Symbol::_length", text.size()}});
    put_text(text);
    return symbol;
  }
  Address put_pool(const std::string& holder, const std::string& first) {
    const Address name = put_symbol(first);
    const Address type = put_object({{"Klass::_name", put_symbol(holder)}});
    const Address pool = put_object({{"ConstantPool::_pool_holder", type}});
    put({name});
    return pool;
  }
  /// It has one field, at 8.
  void put_class(const std::string& name, const std::string& field) {
    const Address fields = is_modern_ ? put_text("\2\1\1\1\11\1\1") : put({std::uint64_t{8} << 18U});
    put_static("vmClasses::_klasses[x::" + name + "_klass_knum]",
               put_object({{"InstanceKlass::_constants", put_pool(name, field)},
                           {is_modern_ ? "InstanceKlass::_fieldinfo_stream" : "InstanceKlass::_fields", fields},
                           {"InstanceKlass::_java_fields_count", 1}}));
  }

  void add_flags() {
    const std::string type = is_modern_ ? "JVMFlag" : "Flag";
    put_static(type + "::flags", put_object({{type + "::_name", put_text("MaxHeapSize")},
                                             {type + "::_type", is_modern_ ? 6 : put_text("size_t")},
                                             {type + "::_addr", put({4096})},
                                             {type + "::_flags", 1}}));
    put_static(type + "::numFlags", 2);
    add_size(type, 32);
    put_static("PerfMemory::_start", base);
  }

  /// Returns an address in the last of its three segments.
  Address add_code() {
    const Address method =
        put_object({{"ConstMethod::_constants", put_pool("a/B", "c")}, {"ConstMethod::_name_index", 0}});
    const Address blob = put_object({{"CodeBlob::_name", put_text("nmethod")},
                                     {"nmethod::_method", put_object({{"Method::_constMethod", method}})}});
    const Address map = put({0x010100});
    const Address heap = put_object({{"CodeHeap::_memory", blob - 8},
                                     {"VirtualSpace::_high", blob + 16},
                                     {"CodeHeap::_segmap", map},
                                     {"CodeHeap::_log2_segment_size", 3}});
    describe("VirtualSpace::_low", 0, false);
    put_static(
        is_modern_ ? "CodeCache::_heaps" : "CodeCache::_heap",
        is_modern_ ? put_object({{"GrowableArrayBase::_len", 1}, {"GrowableArray<int>::_data", put({heap})}}) : heap);
    return blob + 9;
  }

  void add_thread() {
    for (const char* type : {"ConstantPool", "HeapBlock"}) add_size(type, 8);
    add_size("arrayOopDesc", 16);
    describe(is_modern_ ? "Array<u1>::_data" : "Array<u2>::_data", 0, false);
    add_constants({{"_thread_in_Java", 8},
                   {"_thread_in_vm", 6},
                   {"FIELDINFO_TAG_SIZE", 2},
                   {"FieldInfo::field_slots", 3},
                   {"FieldInfo::name_index_offset", 0},
                   {"FieldInfo::low_packed_offset", 1},
                   {"FieldInfo::high_packed_offset", 2},
                   {"FieldInfo::FieldFlags::_ff_initialized", 0},
                   {"FieldInfo::FieldFlags::_ff_generic", 2},
                   {"FieldInfo::FieldFlags::_ff_contended", 4}});
    put_class("Thread", "name");
    put_class("String", "value");
    // Its mark, its class, its length, and padding up to the size that its class gives for the header.
    const Address array = put({0, put_object({{"Klass::_layout_helper", 24U << 16U}}), 8});
    put(u"late-one", 16);
    const Address object = put({0, put({0, array})});
    const Address thread = put_object({{"JavaThread::_thread_state", 8},
                                       {"JavaThread::_next", 0},
                                       {"Thread::_osthread", put_object({{"OSThread::_thread_id", 7}})},
                                       {"JavaThread::_threadObj", is_modern_ ? put({object}) : object},
                                       {"JavaThread::_saved_exception_pc", add_code()}});
    put_static(
        is_modern_ ? "ThreadsSMRSupport::_java_thread_list" : "Threads::_thread_list",
        is_modern_ ? put_object({{"ThreadsList::_length", 1}, {"ThreadsList::_threads", put({thread})}}) : thread);
  }

  void add_exports() {
    std::vector<Elf64_Sym> symbols;
    const auto add = [&](const std::string& name, std::uint64_t value) {
      symbols.push_back(
          {static_cast<Elf64_Word>(put_text("gHotSpotVM" + name) - base), 0, 0, 1, put({value}) - base, 8});
    };
    const auto add_table = [&](const std::string& table, Words rows, std::size_t stride,
                               const std::vector<std::string>& columns) {
      rows.resize(rows.size() + stride);
      add(table + 's', put(rows));
      add(table + "EntryArrayStride", 8 * stride);
      for (std::size_t i = 0; i < columns.size(); ++i) add(table + "Entry" + columns[i] + "Offset", 8 * i);
    };
    add_table("Struct", structs_, 6, {"TypeName", "FieldName", "TypeString", "IsStatic", "Offset", "Address"});
    add_table("Type", types_, 2, {"TypeName", "Size", "SuperclassName", "IsOopType", "IsIntegerType", "IsUnsigned"});
    add_table("IntConstant", constants_, 2, {"Name", "Value"});
    const Address dynamic =
        put({DT_SYMTAB, put(symbols.data(), symbols.size() * sizeof(Elf64_Sym)), DT_STRTAB, base, DT_NULL, 0});
    const Elf64_Phdr segment{PT_DYNAMIC, 0, 0, dynamic - base, 0, 0, 0, 0};
    Elf64_Ehdr header{};
    std::memcpy(header.e_ident, ELFMAG "\2", SELFMAG + 1);
    header.e_phoff = put(&segment, sizeof segment) - base;
    header.e_phnum = 1;
    std::memcpy(bytes.data(), &header, sizeof header);
  }

  bool is_modern_;
  Words structs_;
  Words types_;
  Words constants_;
};

}  // namespace gcmeter::sources::memory
