#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "model/profile.hpp"

/// Advice that fits a collector and a JDK.
namespace gcmeter::runtimes::hotspot {

struct Jvm {
  std::optional<model::Collector> collector{};
  bool generational = false;
  std::optional<int> release{};

  model::CollectorTraits traits() const { return model::traits_of(collector); }
  bool is_legacy() const { return release && *release < 9; }
};
Jvm jvm_of(const model::Run& run);

// What findings share with the advice on single stops.

/// The end of a sentence that says to give GC threads more CPU.
std::string and_fewer_workers(const Jvm& jvm);
/// The end of a sentence that says to raise -Xmx, or else.
std::string earlier_cycles(const Jvm& jvm);
std::string remedy_for_operation(const Jvm& jvm, std::string_view operation);
std::string remedy_for_failure(const Jvm& jvm);
std::string remedy_for_explicit_gc(const Jvm& jvm);

}  // namespace gcmeter::runtimes::hotspot
