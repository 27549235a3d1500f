#include "sources/memory/jvm_memory.hpp"

#include <algorithm>
#include <cstring>
#include <unordered_set>

#include "runtimes/hotspot/flags.hpp"

namespace gcmeter::sources::memory {
namespace {

void note_layout(const model::Flag& flag, ObjectLayout& layout, Moving& moving) {
  if (flag.value == 0) return;
  if (flag.name == "UseCompressedOops") layout.compressed_references = true;
  if (flag.name == "UseCompressedClassPointers") layout.compressed_classes = true;
  if (flag.name == "UseCompactObjectHeaders") layout.compact_headers = true;
  if (flag.name == "UseShenandoahGC") moving = Moving::shenandoah;
  if (flag.name == "UseZGC") moving = Moving::zgc;
}

/// Nothing for a flag that is a text or a fraction.
std::optional<model::Flag> flag_at(const Memory& memory, const VmTables& vm, const std::string& type, Address row) {
  constexpr auto kinds =
      std::to_array<std::string_view>({"bool", "int", "uint", "intx", "uintx", "uint64_t", "size_t"});
  // Up to JDK 11 the kind is given by name.
  const Address kind_at = row + vm(type + "::_type");
  const std::size_t kind =
      vm.type_of({type + "::_type"}) == "int"
          ? memory.at<std::uint32_t>(kind_at)
          : static_cast<std::size_t>(std::ranges::find(kinds, memory.text(memory.pointer(kind_at))) - kinds.begin());
  const Address value = memory.pointer(row + vm(type + "::_addr"));
  if (kind >= kinds.size() || value == 0) return std::nullopt;
  model::Flag flag{.name = memory.text(memory.pointer(row + vm(type + "::_name"))), .is_switch = kind == 0};
  if (flag.is_switch) {
    flag.value = memory.at<std::uint8_t>(value);
  } else {
    flag.value = kind <= 2 ? memory.at<std::int32_t>(value) : memory.at<std::int64_t>(value);
  }
  // A size that the JVM rounded counts as its own choice, and has a bit to say that it was given.
  constexpr std::uint32_t origin_mask = 15;
  constexpr std::uint32_t by_the_jvm = 5;
  constexpr std::uint32_t was_on_the_command_line = 1U << 17U;
  const auto marks = memory.at<std::uint32_t>(row + vm(type + "::_flags"));
  flag.is_given =
      ((marks & origin_mask) != 0 && (marks & origin_mask) != by_the_jvm) || (marks & was_on_the_command_line) != 0;
  return flag;
}

}  // namespace

std::shared_ptr<JvmMemory> JvmMemory::open(std::unique_ptr<Memory> memory, Address library) {
  return or_nothing([&] { return std::make_shared<JvmMemory>(std::move(memory), library); });
}

std::optional<Address> JvmMemory::counters() const {
  const Address start = or_nothing([this] { return memory_->pointer(vm_("PerfMemory::_start")); });
  return start != 0 ? std::optional{start} : std::nullopt;
}

std::vector<model::Flag> JvmMemory::read_flags() {
  return or_nothing([this] {
    constexpr std::uint64_t most_flags = 8192;
    const CachedMemory cached{*memory_};
    const std::string type = vm_.has("JVMFlag") ? "JVMFlag" : "Flag";
    const Address rows = cached.pointer(vm_(type + "::flags"));
    const std::uint64_t count = cached.pointer(vm_(type + "::numFlags"));
    require(count <= most_flags);
    std::vector<model::Flag> flags;
    ObjectLayout layout;
    bool has_generations = vm_.has("ZGlobalsForVMStructs::_ZPointerLoadBadMask");
    // The last row only marks the end.
    for (std::uint64_t i = 0; i + 1 < count; ++i) {
      auto flag = flag_at(cached, vm_, type, rows + (i * vm_(type)));
      if (!flag) continue;
      note_layout(*flag, layout, moving_);
      if (flag->name == "ZGenerational") has_generations = flag->value != 0;
      if (model::Settings ignored;
          runtimes::hotspot::add_setting(*flag, ignored) || runtimes::hotspot::option_for(*flag))
        flags.push_back(std::move(*flag));
    }
    if (moving_ == Moving::zgc && has_generations) moving_ = Moving::zgc_with_generations;
    layout_ = layout;
    return flags;
  });
}

std::vector<Address> JvmMemory::threads(const Memory& memory) const {
  constexpr std::size_t most_threads = 32768;
  std::vector<Address> threads;
  if (vm_.has("Threads::_thread_list")) {
    for (Address thread = memory.pointer(vm_("Threads::_thread_list")); thread != 0;
         thread = memory.pointer(thread + vm_("JavaThread::_next"))) {
      require(threads.size() < most_threads);
      threads.push_back(thread);
    }
    return threads;
  }
  const Address list = memory.pointer(vm_("ThreadsSMRSupport::_java_thread_list"));
  const auto count = memory.at<std::uint32_t>(list + vm_("ThreadsList::_length"));
  require(count <= most_threads);
  threads.resize(count);
  require(memory.read(memory.pointer(list + vm_("ThreadsList::_threads")),
                      {reinterpret_cast<char*>(threads.data()), count * sizeof(Address)}));
  return threads;
}

std::optional<Range> JvmMemory::heap(const Memory& memory) const {
  return or_nothing([&] {
    const Address region = memory.pointer(vm_("Universe::_collectedHeap")) + vm_("CollectedHeap::_reserved");
    const Address start = memory.pointer(region + vm_("MemRegion::_start"));
    const std::uint64_t words = memory.pointer(region + vm_("MemRegion::_word_size"));
    require(start != 0 && start < Address{1} << 56U && words < Address{1} << 50U);
    return std::optional{Range{start, start + (words * sizeof(Address))}};
  });
}

std::vector<Range> JvmMemory::stacks(const Memory& memory) const {
  constexpr std::uint64_t largest_stack = 1U << 30U;
  std::vector<Range> stacks;
  for (const Address thread : or_nothing([&] { return threads(memory); })) {
    // A thread may have ended since it was listed.
    const Range stack = or_nothing([&] {
      const Address top = memory.pointer(thread + vm_("JavaThread::_stack_base"));
      const std::uint64_t size = memory.pointer(thread + vm_("JavaThread::_stack_size"));
      require(size <= std::min(top, largest_stack));
      return Range{top - size, top};
    });
    if (stack.size() > 0) stacks.push_back(stack);
  }
  return stacks;
}

std::vector<Address> JvmMemory::places_in_metaspace(const Memory& memory) const {
  return or_nothing([&] {
    constexpr std::size_t most_classes = 1U << 20U;
    const std::uint64_t first_child = vm_("Klass::_subklass");
    const std::uint64_t sibling = vm_("Klass::_next_sibling");
    const std::uint64_t layout = vm_("Klass::_layout_helper");
    const std::uint64_t constants = vm_("InstanceKlass::_constants");
    const std::uint64_t size = std::max({first_child, sibling, layout, constants}) + sizeof(Address);
    require(size <= 1024);
    std::vector<Address> places;
    std::vector<Address> waiting{memory.pointer(vm_("class Object"))};
    // Classes may be unloaded meanwhile, and a stale pointer may lead in a circle.
    for (std::unordered_set<Address> seen; !waiting.empty();) {
      const Address type = waiting.back();
      waiting.pop_back();
      if (type == 0 || !seen.insert(type).second) continue;
      require(seen.size() < most_classes);
      // One that came or went meanwhile is left out. Others are in the same mappings.
      std::string bytes(size, '\0');
      if (!memory.read(type, bytes)) continue;
      const auto word = [&bytes]<class Word>(std::uint64_t offset, Word value) {
        std::memcpy(&value, &bytes[offset], sizeof value);
        return value;
      };
      places.push_back(type);
      // The class of an array has no constants.
      if (word(layout, std::int32_t{}) > 0) places.push_back(word(constants, Address{}));
      waiting.insert(waiting.end(), {word(sibling, Address{}), word(first_child, Address{})});
    }
    return places;
  });
}

std::optional<DirectBuffers::Count> JvmMemory::direct_buffers(const Memory& memory) {
  // The counts do not fit together while a buffer is being made or freed.
  constexpr int attempts = 3;
  std::optional<DirectBuffers::Count> count;
  for (int attempt = 0; attempt < attempts && !count && layout_; ++attempt)
    count = or_nothing(
        [&, layout = *layout_] { return std::optional{direct_buffers_.read({memory, vm_, layout, moving_})}; });
  return count;
}

std::optional<JvmMemory::Thread> JvmMemory::only_running_thread() const {
  return or_nothing([this]() -> std::optional<Thread> {
    // Up to JDK 11, threads that wait for the late one may count as being in the JVM.
    const bool vm_state_tells = !vm_.has("Threads::_thread_list");
    std::optional<Thread> running;
    for (const Address thread : threads(*memory_)) {
      const auto state = memory_->at<std::uint32_t>(thread + vm_("JavaThread::_thread_state"));
      const bool is_in_java = state == vm_("_thread_in_Java");
      if (!is_in_java && (!vm_state_tells || state != vm_("_thread_in_vm"))) continue;
      if (running) return std::nullopt;
      const Address os_thread = memory_->pointer(thread + vm_({"JavaThread::_osthread", "Thread::_osthread"}));
      running = {thread, memory_->at<int>(os_thread + vm_("OSThread::_thread_id")), is_in_java};
    }
    return running;
  });
}

std::string JvmMemory::name_of(const Thread& thread, const std::string& short_name) const {
  const std::string name =
      or_nothing([&] { return layout_ ? name_of_thread(*memory_, vm_, *layout_, thread.address) : ""; });
  // The JVM may leave out the middle of a long name, and does not tell the kernel that of its first thread.
  constexpr std::size_t always_kept = 7;
  const bool is_confirmed = name == "main" || name.substr(0, always_kept) == short_name.substr(0, always_kept);
  return !name.empty() && (is_confirmed || moving_ == Moving::in_pauses) ? name : short_name;
}

std::optional<std::string> JvmMemory::where_it_stopped(const Thread& thread) const {
  if (!thread.is_in_java) return std::nullopt;
  return or_nothing([&] {
    return std::optional{
        method_at(*memory_, vm_, memory_->pointer(thread.address + vm_("JavaThread::_saved_exception_pc")))};
  });
}

}  // namespace gcmeter::sources::memory
