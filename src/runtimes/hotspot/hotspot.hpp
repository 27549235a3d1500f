#pragma once

#include "runtimes/hotspot/options.hpp"
#include "runtimes/hotspot/triggers.hpp"
#include "runtimes/runtime.hpp"

namespace gcmeter::runtimes::hotspot {

class HotSpot : public Runtime {
 public:
  // In live_jvm.cpp.
  bool runs(const model::Observation& seen) const override { return seen.identity.jvm; }
  bool has_started(const model::Observation& seen) const override;
  void measure(const model::Observation& seen, std::span<const model::GroupRule> rules, model::Run& run) const override;
  model::Run measure_again(const model::Observation& seen, const model::Subject& subject) const override;
  void read_counters(const model::Observation& saved, model::Run& run) const override;

  // In missing_detail.cpp.
  void explain_missing_detail(const model::RunFacts& facts, model::Run& run) const override;

  // In vocabulary.cpp.
  Meaning meaning_of(std::string_view name) const override;

  // In exhaustion.cpp.
  std::unique_ptr<MemoryWatch> watch_memory() const override;

  // In remedies.cpp.
  findings::Kinds own_findings() const override;
  void advise(const findings::Case& c, findings::Found& found) const override;

  // In options.cpp.
  void complete_settings(model::Run& run) const override;

  // In heap_advice.cpp.
  model::ServiceSizing size(const model::Run& run, const model::SizeRequest& request) const override;

  // In launchers.cpp.
  bool is_job(const model::Run& run) const override;
  std::optional<model::LauncherLine> for_launcher(const model::Run& run,
                                                  std::span<const std::string> options) const override;

  // In advice.cpp.
  std::string remedy_for_work(const findings::Case& c, const model::Stop::Pause& pause,
                              model::Work most) const override;
  std::string what_to_record(const model::Run& run, bool was_live, bool has_safepoints) const override;
};

bool needs_counter(std::string_view name);

/// Why a JVM has no counters, and what to do about it.
std::string explain_missing_counters(const model::Identity& identity, const model::CountersGap& gap);

}  // namespace gcmeter::runtimes::hotspot
