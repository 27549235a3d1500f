#pragma once

#include "model/observation.hpp"
#include "model/profile.hpp"
#include "runtimes/runtime.hpp"

/// A program that uses libgcmeter. Its figures come from its counters, which are as of its last flush.
namespace gcmeter::runtimes::native {

class LibraryHost : public Runtime {
 public:
  bool runs(const model::Observation& seen) const override;
  void measure(const model::Observation& seen, std::span<const model::GroupRule> rules, model::Run& run) const override;
  model::Run measure_again(const model::Observation& seen, const model::Subject& subject) const override;
  void read_counters(const model::Observation& saved, model::Run& run) const override;
};

bool needs_counter(std::string_view name);

}  // namespace gcmeter::runtimes::native
