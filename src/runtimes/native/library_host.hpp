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
  void complete_settings(model::Run& run) const override;
  findings::Kinds own_findings() const override;
  void advise(const findings::Case& c, findings::Found& found) const override;
  std::string remedy_for_work(const findings::Case& c, const model::Stop::Pause& pause,
                              model::Work most) const override;
  std::string what_to_record(const model::Run& run, bool was_live, bool has_safepoints) const override;
};

bool needs_counter(std::string_view name);

}  // namespace gcmeter::runtimes::native
