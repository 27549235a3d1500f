#include "runtimes/hotspot/sizing.hpp"

namespace gcmeter::runtimes::hotspot {
namespace {

constexpr std::int64_t addressable = std::int64_t{32} << 30;
/// The JVM keeps a region or so of what they can address for itself.
constexpr std::int64_t first_without = addressable - (32 * mebibyte);
/// With pointers of twice the size, ordinary data takes about a quarter more room.
constexpr std::int64_t break_even = largest_compressed_heap / 4 * 5;

std::optional<Found> find_compressed_oops_lost(const Case& c) {
  const std::int64_t heap = heap_size(c);
  const bool may_have_them = c.run.settings.compressed_pointers.value_or(
      c.run.subject.options
          ? given_switch(c.run, "UseCompressedOops") == true || given_number(c.run, "ObjectAlignmentInBytes") > 8
          : heap < addressable);
  if (heap < first_without || heap > break_even || may_have_them || c.run.subject.collector == model::Collector::zgc ||
      given_switch(c.run, "UseCompressedOops") == false)
    return std::nullopt;
  Found found{
      "With a heap of {heap_bytes}, every pointer takes 8 bytes instead of 4. Most data then needs about a quarter "
      "more "
      "room, so this heap holds less than one of 31 GiB.",
      {{"heap_bytes", heap}}};
  found.options = fixed_heap(c.run, largest_compressed_heap);
  // A heap that may grow stays so.
  if (c.run.settings.initial_heap.value_or(heap) < largest_compressed_heap) found.options = {"-Xmx31g"};
  return found;
}

}  // namespace

constinit const FindingKind compressed_oops_lost{
    .code = "compressed_oops_lost",
    .title = "The heap is just too large for compressed pointers",
    .found_when =
        "The largest heap lies between 32 and 39 GiB, and nothing shows that pointers are compressed. ZGC never "
        "compresses them.",
    .cause = "From 32 GiB, each pointer takes twice the room.",
    .usual_cure = "Set `-Xmx` just below 32 GiB.",
    .find = find_compressed_oops_lost,
    .remedy =
        "Use a heap of 31 GiB. If its data is mostly large arrays of bytes or numbers, which gain nothing, keep the "
        "size and add -XX:ObjectAlignmentInBytes=16 instead.",
};

}  // namespace gcmeter::runtimes::hotspot
