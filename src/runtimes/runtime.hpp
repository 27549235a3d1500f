#pragma once

#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "findings/finding_kind.hpp"
#include "model/events.hpp"
#include "model/group_rule.hpp"
#include "model/host.hpp"
#include "model/observation.hpp"
#include "model/sizing.hpp"

namespace gcmeter::runtimes {

/// What a name in a runtime's events means. Which member applies depends on what it is the name of.
struct Meaning {
  model::Motive motive = model::Motive::heap;     ///< Of a trigger.
  model::Reason reason = model::Reason::unknown;  ///< Of a pause, whatever its trigger was.
  std::optional<model::Work> work{};              ///< Of a phase in a pause. Unset if it is that of its parent.
  bool sweeps_old = false;                        ///< Of a concurrent phase, after which little garbage is left.
  bool is_other_operation = false;                ///< Of a safepoint: it is not for GC.
  bool starts_cycle = false;  ///< Of a pause: a concurrent marking of the old generation begins in it.
};

/// A row of a table of meanings. The first row whose words are in a name decides, whatever their case is.
template <class Value>
using Wording = std::pair<std::string_view, Value>;
bool has_words(std::string_view name, std::string_view words);
template <class Value, std::size_t Size>
std::optional<Value> look_up(const std::array<Wording<Value>, Size>& table, std::string_view name) {
  const auto row = std::ranges::find_if(table, [name](const auto& each) { return has_words(name, each.first); });
  return row == table.end() ? std::nullopt : std::optional{row->second};
}

/// Looks through the events of one run for the first sign of an OutOfMemoryError that its runtime does not log.
class MemoryWatch {
 public:
  virtual ~MemoryWatch() = default;

  /// A pause comes before its heap sizes, and those before its safepoint. `end` is its position in the run.
  virtual void add(const model::PauseEvent& /*pause*/, std::optional<WallTime> /*end*/) {}
  virtual void add(const model::HeapEvent& /*heap*/) {}
  virtual void add_safepoint(WallTime /*stopped*/) {}
  virtual std::optional<model::OutOfMemory> first_sign(const model::Run& /*run*/) const { return std::nullopt; }
};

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

  /// The default goes by the words that authors of collectors commonly use.
  virtual Meaning meaning_of(std::string_view name) const;
  virtual std::unique_ptr<MemoryWatch> watch_memory() const { return std::make_unique<MemoryWatch>(); }
  /// Adds a note for each thing that it cannot answer, with the option that would.
  virtual void explain_missing_detail(const model::RunFacts& /*facts*/, model::Run& /*run*/) const {}

  /// Fills in the settings and limits that follow from a run's options.
  virtual void complete_settings(model::Run& /*run*/) const {}

  // Diagnosis.

  /// The findings that only this runtime can have.
  virtual findings::Kinds own_findings() const { return {}; }
  /// Gives a finding that suits any runtime the remedy and the options of this one. `found` has its kind.
  virtual void advise(const findings::Case& /*c*/, findings::Found& /*found*/) const {}
  /// Whether the program is known to do one job and end, so that it loads data as it goes and nobody waits in a pause.
  virtual bool is_job(const model::Run& /*run*/) const { return false; }
  /// The options in the form that the run's launcher takes, if it has a known one.
  virtual std::optional<model::LauncherLine> for_launcher(const model::Run& /*run*/,
                                                          std::span<const std::string> /*options*/) const {
    return std::nullopt;
  }
  /// What the run would cost in other heaps, and the one to choose.
  virtual model::ServiceSizing size(const model::Run& /*run*/, const model::SizeRequest& /*request*/) const {
    return {.refusal = "Only the heaps of HotSpot can be sized."};
  }
  /// For a pause that did ordinary work. `most` is the row that took most of it, or `unknown`.
  virtual std::string remedy_for_work(const findings::Case& c, const model::Stop::Pause& pause, model::Work most) const;
  /// So that the next such stop can be explained.
  virtual std::string what_to_record(const model::Run& run, bool was_live, bool has_safepoints) const;
};

const Runtime& runtime_of(const model::Observation& seen);
const Runtime& runtime_of(std::optional<model::Runtime> id);
bool is_known_runtime(const model::Observation& seen);

/// Every kind of finding, of all runtimes.
std::vector<const findings::FindingKind*> all_findings();

/// Whether any runtime's `measure_again` reads the counter.
bool needs_counter(std::string_view name);

/// For a process whose GC threads are known only by their names: its CPU by group, with a note for each doubt.
void measure_threads(const model::Observation& seen, std::span<const model::GroupRule> rules, model::Run& run,
                     const model::Warning& if_gc_is_unknown);

}  // namespace gcmeter::runtimes
