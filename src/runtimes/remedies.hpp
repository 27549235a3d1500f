#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "model/profile.hpp"

/// Advice that fits a collector and a JDK.
namespace gcmeter::runtimes {

struct Jvm {
  bool is_hotspot = true;  ///< Otherwise no option is named.
  std::optional<model::Collector> collector{};
  bool generational = false;
  std::optional<int> release{};

  bool is_legacy() const { return release && *release < 9; }
};
Jvm jvm_of(const model::Run& run);

std::string remedy_for_slow_safepoint(const Jvm& jvm);
std::string remedy_for_throttling(const Jvm& jvm);
std::string remedy_for_starvation(const Jvm& jvm);
std::string remedy_for_kernel_time(const Jvm& jvm);
std::string remedy_for_imbalance(const Jvm& jvm);
std::string remedy_for_operation(const Jvm& jvm, std::string_view operation);
/// Empty for a trigger that only says that the heap was full.
std::string remedy_for_trigger(const Jvm& jvm, std::string_view trigger);
/// `phase` is the one that took longest, if any is known.
std::string remedy_for_work(const Jvm& jvm, const model::Stop::Pause& pause, std::string_view phase);

std::string remedy_for_failure(const Jvm& jvm);
std::string remedy_for_explicit_gc(const Jvm& jvm);
std::string remedy_for_out_of_memory(model::MemoryArea area);
std::string remedy_for_stalls(const Jvm& jvm);
std::string remedy_for_full_heap(const Jvm& jvm);
std::string remedy_for_growth(const Jvm& jvm);

/// What to record, so that the next such stop can be explained.
std::string what_to_record(const Jvm& jvm, bool was_live, bool has_safepoints);

}  // namespace gcmeter::runtimes
