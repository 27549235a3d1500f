#include "sources/memory/direct_buffers.hpp"

#include "sources/memory/z_heap.hpp"

namespace gcmeter::sources::memory {
namespace {

/// The first place of the object that passes the test, which may throw.
template <class Test>
Address present_place(const DirectBuffers::Heap& heap, Address pointer, const Test& is_it) {
  std::vector<Address> places{pointer};
  if (heap.moving == Moving::zgc || heap.moving == Moving::zgc_with_generations)
    places = ZHeap{heap.memory, heap.vm, heap.moving == Moving::zgc_with_generations}.places_of(pointer);
  if (heap.moving == Moving::shenandoah) {
    // The header of an old copy holds the address of the new one.
    constexpr Address forwarded = 3;
    if (const Address mark = heap.memory.pointer(pointer); (mark & forwarded) == forwarded) places = {mark - forwarded};
  }
  for (const Address place : places) {
    if (or_nothing([&] { return is_it(place); })) return place;
  }
  throw Unreadable{};
}

/// It changes with each collection. In a pause there is none.
std::uint32_t collections_so_far(const DirectBuffers::Heap& heap) {
  const Address collector = heap.memory.pointer(heap.vm("Universe::_collectedHeap"));
  const Address is_active = collector + heap.vm({"CollectedHeap::_is_stw_gc_active", "CollectedHeap::_is_gc_active"});
  require(heap.memory.at<std::uint8_t>(is_active) == 0);
  return heap.memory.at<std::uint32_t>(collector + heap.vm("CollectedHeap::_total_collections"));
}

}  // namespace

/// A new class is put first among the subclasses of its parent, so each search stops where the last one began.
bool DirectBuffers::find_class(const Heap& heap) {
  constexpr int most_classes = 1 << 20;
  const Metadata metadata{heap.memory, heap.vm};
  const Address newest = metadata.follow(metadata.known("class Object"), "Klass::_subklass");
  require(newest != 0);
  Address type = newest;
  for (int count = 0; type != 0 && type != newest_searched_ && !metadata.has_name(type, "java/nio/Bits"); ++count) {
    require(count < most_classes);
    type = metadata.follow(type, "Klass::_next_sibling");
  }
  if (type == 0 || type == newest_searched_) {
    newest_searched_ = newest;
    return false;
  }
  const auto field = [&](std::string_view name, std::string_view in_jdk_8) {
    const std::uint64_t offset =
        metadata.offset_of(type, name).value_or(metadata.offset_of(type, in_jdk_8).value_or(0));
    require(offset != 0);
    return offset;
  };
  fields_ = {field("RESERVED_MEMORY", "reservedMemory"), field("TOTAL_CAPACITY", "totalCapacity"),
             field("COUNT", "count")};
  bits_ = type;
  return true;
}

std::int64_t DirectBuffers::counter_at(const Heap& heap, Address field) {
  const Metadata metadata{heap.memory, heap.vm};
  const Address counter = present_place(heap, metadata.reference_at(field, heap.layout), [&](Address object) {
    const Address type = metadata.class_of(object, heap.layout);
    if (atomic_long_ == 0 && metadata.has_name(type, "java/util/concurrent/atomic/AtomicLong")) {
      value_offset_ = metadata.offset_of(type, "value").value_or(0);
      atomic_long_ = type;
    }
    return type == atomic_long_ && value_offset_ != 0;
  });
  const auto value = heap.memory.at<std::int64_t>(counter + value_offset_);
  // Its page may have been freed and cleared meanwhile.
  require(metadata.class_of(counter, heap.layout) == atomic_long_);
  return value;
}

DirectBuffers::Count DirectBuffers::read(const Heap& heap) {
  if (bits_ == 0 && !find_class(heap)) return {};
  // No buffer can be made before the class is ready.
  if (heap.memory.at<std::uint8_t>(bits_ + heap.vm("InstanceKlass::_init_state")) <
      heap.vm("InstanceKlass::fully_initialized"))
    return {};
  const std::uint32_t collections = collections_so_far(heap);
  Address pointer = Metadata{heap.memory, heap.vm}.follow(bits_, "Klass::_java_mirror");
  if (heap.vm.type_of({"Klass::_java_mirror"}) == "OopHandle") pointer = heap.memory.pointer(pointer);
  const auto back = heap.memory.at<std::uint32_t>(heap.vm("java_lang_Class::_klass_offset"));
  const Address mirror =
      present_place(heap, pointer, [&](Address object) { return heap.memory.pointer(object + back) == bits_; });
  const Count count{counter_at(heap, mirror + fields_[0]), counter_at(heap, mirror + fields_[2])};
  const std::int64_t capacity = counter_at(heap, mirror + fields_[1]);
  // A buffer takes more than its capacity only if it is aligned to a page.
  constexpr std::int64_t largest_page = 65536;
  require(capacity >= 0 && capacity <= count.bytes && count.bytes < std::int64_t{1} << 50 && count.buffers >= 0 &&
          (count.bytes - capacity) / largest_page <= count.buffers && collections_so_far(heap) == collections);
  return count;
}

}  // namespace gcmeter::sources::memory
