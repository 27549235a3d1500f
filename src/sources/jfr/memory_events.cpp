#include "sources/jfr/memory_events.hpp"

#include "runtimes/runtime.hpp"

namespace gcmeter::sources::jfr {
namespace {

using model::Use;

/// All other categories of the tracking come from malloc.
constexpr auto parts_of_categories = std::to_array<runtimes::Wording<Use>>({{"Java Heap", Use::heap},
                                                                            {"Shared class", Use::files},
                                                                            {"Class", Use::metaspace},
                                                                            {"Metaspace", Use::metaspace},
                                                                            {"Code", Use::code_cache},
                                                                            {"Thread Stack", Use::stacks},
                                                                            {"GC", Use::gc}});

}  // namespace

void MemoryEvents::flush(model::EventSink& sink) {
  const auto opened = std::exchange(opened_, std::nullopt);
  if (!opened) return;
  std::map<Use, std::int64_t> sums;
  for (const auto& [category, bytes] : by_category_)
    sums[runtimes::look_up(parts_of_categories, *category).value_or(Use::malloc)] += bytes;
  reading_.tracked.clear();
  for (const auto& [use, bytes] : sums) reading_.tracked.push_back({use, bytes});
  sink.on_memory(opened->second, reading_);
}

void MemoryEvents::add(const Record& record, model::Stamp now, bool counts_heap_thrice, model::EventSink& sink) {
  // The events of one period come within some milliseconds.
  constexpr std::int64_t one_period_ns = 200'000'000;
  constexpr std::size_t most_categories = 64;
  if (record.first < 0 || record.first > std::int64_t{1} << 50) return;
  if (opened_ && record.start - opened_->first > one_period_ns) flush(sink);
  if (!opened_) opened_ = {record.start, now};
  if (record.what == What::resident_size && !counts_heap_thrice) {
    reading_.resident = record.first;
    reading_.parts = {{Use::other, record.first}};
    reading_.note_lumped_parts();
  } else if (record.what == What::direct_buffers) {
    reading_.direct_bytes = record.first;
    reading_.direct_buffers = std::max<std::int64_t>(record.second, 0);
    reading_.direct_limit = if_positive(record.third);
  } else if (record.what == What::tracked_memory && record.name && by_category_.size() < most_categories) {
    by_category_[record.name] = record.first;
  } else if (record.what == What::container_use) {
    reading_.charged = record.first;
  } else if (record.what == What::java_threads) {
    reading_.threads = record.first;
  }
}

}  // namespace gcmeter::sources::jfr
