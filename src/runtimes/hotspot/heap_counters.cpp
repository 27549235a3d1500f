#include "runtimes/hotspot/heap_counters.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "model/events.hpp"
#include "runtimes/hotspot/counters.hpp"
#include "runtimes/hotspot/triggers.hpp"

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
  const auto add = [&](model::Pool pool, std::initializer_list<std::string_view> spaces) {
    model::HeapUse::OfPool sum{pool};
    for (const std::string_view space : spaces) {
      sum.used += bytes_of(counters, fmt::format("sun.gc.{}.used", space)).value_or(0);
      sum.committed += bytes_of(counters, fmt::format("sun.gc.{}.capacity", space)).value_or(0);
    }
    if (sum.committed > 0) heap.pools.push_back(sum);
  };
  if (young_max > 0) {
    add(model::Pool::eden, {"generation.0.space.0"});
    add(model::Pool::survivor, {"generation.0.space.1", "generation.0.space.2"});
    add(model::Pool::old, {"generation.1.space.0"});
  }
  add(model::Pool::metaspace, {"metaspace"});
  return heap;
}

void add_memory(const model::Counters& counters, model::Run& run) {
  const auto bytes = [&counters](std::string_view space, std::string_view what) -> Bytes {
    // G1 adds 8 bytes to each size, so that none is zero.
    constexpr std::int64_t page = 1024;
    const Bytes value = bytes_of(counters, fmt::format("sun.gc.{}.{}", space, what));
    return value && what != "used" ? Bytes{*value - (*value % page)} : value;
  };
  const model::HeapUse use = heap_of(counters, run.subject.collector);
  if (const std::int64_t most = use.max.value_or(0); most > 0) run.settings.max_heap = most - (most % 1024);
  const model::CollectorTraits traits = model::traits_of(run.subject.collector);
  // Concurrent collectors publish what is in use now, garbage included.
  if (!run.pauses || run.pauses->count == 0 || traits.is_concurrent || !use.old_used) return;

  const Bytes survivors = plus(bytes("generation.0.space.1", "used"), bytes("generation.0.space.2", "used"));
  const std::int64_t after = *use.old_used + survivors.value_or(0);
  model::Heap& heap = run.heap.emplace(model::Heap{1, after, after, after, after, use.committed});
  heap.only_last = true;
  const auto add = [&](model::Pool pool, std::string_view space, Bytes used, bool has_own_limit) {
    heap.pools.push_back({.name = pool,
                          .after_last = used,
                          .capacity = bytes(space, "capacity"),
                          .max = has_own_limit ? bytes(space, "maxCapacity") : std::nullopt});
  };
  add(model::Pool::eden, "generation.0.space.0", std::nullopt, traits.has_fixed_generations);
  add(model::Pool::survivor, "generation.0.space.2", survivors, traits.has_fixed_generations);
  add(model::Pool::old, "generation.1.space.0", use.old_used, true);
  if (const Bytes used = bytes("metaspace", "used"); used > 0) add(model::Pool::metaspace, "metaspace", used, false);
  for (std::int64_t age = 1; age <= std::int64_t{model::CollectionDetail::oldest}; ++age) {
    const Bytes survived = bytes_of(counters, fmt::format("sun.gc.generation.0.agetable.bytes.{:02}", age));
    if (survived > 0) heap.ages.push_back({age, survived.value_or(0)});
  }
  heap.tenuring_threshold = bytes_of(counters, "sun.gc.policy.tenuringThreshold");
}

std::optional<model::OutOfMemory> lack_of_memory_in(const model::Counters& counters) {
  constexpr auto possible = model::OutOfMemory::Evidence::possible;
  if (motive_of(counters.text("sun.gc.lastCause").value_or("")) == model::Motive::metaspace_last_resort)
    return model::OutOfMemory{model::MemoryArea::metaspace, possible};
  const auto number = [&counters](std::string_view name) {
    return static_cast<double>(bytes_of(counters, fmt::format("sun.gc.{}", name)).value_or(0));
  };
  const model::CollectorTraits traits = model::traits_of(collector_of(counters));
  const double full_ended = number("collector.1.lastExitTime");
  if (traits.is_concurrent || full_ended == 0 ||
      number("generation.1.space.0.used") < 0.95 * number("generation.1.maxCapacity"))
    return std::nullopt;
  // The old generation must be as that full collection left it, and not filled by young ones since. G1 tries a young
  // collection first each time, however full it is.
  const double young_began_after = (number("collector.0.lastEntryTime") - full_ended) /
                                   static_cast<double>(counters.number("sun.os.hrt.frequency").value_or(1));
  if (young_began_after > (traits.has_fixed_generations ? 0 : 2)) return std::nullopt;
  if (traits.has_fixed_generations) {
    // What does not fit stays in eden. That is full as any collection begins, so then it must have filled quickly.
    const double eden = number("generation.0.space.0.capacity");
    const bool is_collecting = number("collector.1.lastEntryTime") > full_ended;
    const double allocated_before_it = sizeof(std::uint64_t) * number("tlab.alloc");
    if (number("generation.0.space.0.used") < 0.97 * eden || (is_collecting && allocated_before_it > eden / 10))
      return std::nullopt;
  }
  return model::OutOfMemory{model::MemoryArea::heap, possible};
}

}  // namespace gcmeter::runtimes::hotspot
