#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "model/events.hpp"
#include "model/group_rule.hpp"
#include "model/host.hpp"
#include "model/observation.hpp"

namespace gcmeter::runtimes {

/// All that the rest of gcmeter asks of a runtime. The defaults are those of one that is known by nothing but its
/// threads.
class Runtime {
 public:
  virtual ~Runtime() = default;

  // A live process, or its saved counters.

  /// Whether the process is of this runtime.
  virtual bool runs(const model::Observation& /*seen*/) const { return false; }
  /// Whether it has come far enough to be told apart and measured.
  virtual bool has_started(const model::Observation& /*seen*/) const { return true; }
  /// Gives a run that has its subject's pid and name all else that the observation shows.
  virtual void measure(const model::Observation& seen, std::span<const model::GroupRule> rules, model::Run& run) const;
  /// Only the CPU and the stops, for a process whose subject is known. It is cheap, and uses only `needs_counter`s.
  virtual model::Run measure_again(const model::Observation& /*seen*/, const model::Subject& /*subject*/) const {
    return {};
  }
  /// The figures that saved counters have.
  virtual void read_counters(const model::Observation& /*saved*/, model::Run& /*run*/) const {}

  // A log or recording.

  /// Adds a note for each thing that it cannot answer, with the option that would.
  virtual void explain_missing_detail(const model::RunFacts& /*facts*/, model::Run& /*run*/) const {}

  /// Fills in the settings and limits that follow from a run's options.
  virtual void complete_settings(model::Run& /*run*/) const {}

  // Advice on one stop. A finding has its own.

  /// Whether a safepoint of this name is for something other than GC. Nothing if the runtime has no such stops.
  virtual std::optional<bool> is_other_operation(std::string_view /*operation*/) const { return std::nullopt; }
  /// Whether the application asked for the collection.
  virtual bool is_explicit(std::string_view trigger) const;
  /// Empty for a trigger that only says that the heap was full.
  virtual std::string remedy_for_trigger(const model::Run& /*run*/, std::string_view /*trigger*/) const { return ""; }
  /// `phase` is the one that took longest, if any is known.
  virtual std::string remedy_for_work(const model::Run& run, const model::Stop::Pause& pause,
                                      std::string_view phase) const;
  /// So that the next such stop can be explained.
  virtual std::string what_to_record(const model::Run& run, bool was_live, bool has_safepoints) const;
};

const Runtime& runtime_of(const model::Observation& seen);
const Runtime& runtime_of(const model::Subject& subject);
bool is_known_runtime(const model::Observation& seen);

/// Whether any runtime's `measure_again` reads the counter.
bool needs_counter(std::string_view name);

/// For a process whose GC threads are known only by their names: its CPU by group, with a note for each doubt.
void measure_threads(const model::Observation& seen, std::span<const model::GroupRule> rules, model::Run& run,
                     const model::Warning& if_gc_is_unknown);

}  // namespace gcmeter::runtimes
