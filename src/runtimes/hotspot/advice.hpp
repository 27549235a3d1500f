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
/// 21 for "21.0.10", and 8 for "1.8.0_472".
std::optional<int> release_of(const std::optional<std::string>& version);
Jvm jvm_of(const model::Run& run);

/// ZGC without generations maps its heap at three addresses, so the kernel counts its pages up to three times.
inline bool maps_heap_thrice(const model::Subject& subject) {
  return subject.collector == model::Collector::zgc && subject.generational != true;
}

// What findings share with the advice on single stops.

/// The alternative that ends the sentence "Raise -Xmx, or ...".
std::string earlier_cycles(const Jvm& jvm);
std::string remedy_for_operation(const Jvm& jvm, std::string_view operation);
std::string remedy_for_failure(const Jvm& jvm);
std::string remedy_for_pinning();

}  // namespace gcmeter::runtimes::hotspot
