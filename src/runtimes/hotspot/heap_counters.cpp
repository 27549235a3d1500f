#include "runtimes/hotspot/heap_counters.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace gcmeter::runtimes::hotspot {
namespace {

using Bytes = std::optional<std::int64_t>;

Bytes bytes_of(const model::Counters& counters, std::string_view name) {
  const Bytes bytes = counters.number(name);
  return bytes >= 0 && bytes < (std::int64_t{1} << 56) ? bytes : std::nullopt;
}

Bytes plus(Bytes old, Bytes young) {
  return old ? Bytes{*old + young.value_or(0)} : std::nullopt;
}

}  // namespace

model::HeapUse heap_of(const model::Counters& counters, std::optional<model::Collector> collector) {
  // A collector with one generation publishes it as the second.
  const Bytes old_used = bytes_of(counters, "sun.gc.generation.1.space.0.used");
  const Bytes old_max = bytes_of(counters, "sun.gc.generation.1.maxCapacity");
  const Bytes young_max = bytes_of(counters, "sun.gc.generation.0.maxCapacity");
  model::HeapUse heap{.used = old_used,
                      .committed = plus(bytes_of(counters, "sun.gc.generation.1.capacity"),
                                        bytes_of(counters, "sun.gc.generation.0.capacity"))};
  for (int space = 0; space < 3; ++space)
    heap.used = plus(heap.used, bytes_of(counters, fmt::format("sun.gc.generation.0.space.{}.used", space)));
  heap.max = model::traits_of(collector).has_fixed_generations ? plus(old_max, young_max) : old_max;
  if (young_max > 0) {
    heap.old_used = old_used;
    heap.old_max = old_max;
  }
  return heap;
}

}  // namespace gcmeter::runtimes::hotspot
