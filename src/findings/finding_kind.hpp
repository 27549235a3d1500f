#pragma once

#include <array>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "model/evidence.hpp"

/// The rules that turn a run and its account into findings. Those in `kinds` suit any runtime, and name no option.
namespace gcmeter::findings {

using model::Motive;
using model::Part;
using Count = model::Trends::Count;
using StopTest = std::function<bool(const model::Stop&)>;

struct FindingKind;

/// What a rule found.
struct Found {
  std::string evidence{};  ///< With a {name} for each fact.
  model::Facts facts{};
  WallTime cost{};       ///< The time that its cure would remove from the whole run.
  std::string title{};   ///< In place of the kind's own.
  std::string remedy{};  ///< The same.
  std::vector<std::string> options{};
  StopTest is_shown_by{};  ///< Which of the worst stops are evidence for it.
  const FindingKind* kind = nullptr;
  WallTime beyond_cure{};  ///< Stopped time that it explains as well, and that its cure would leave.
  std::vector<std::string> environment{};

  /// Appends a sentence to the evidence, with its facts.
  void add(std::string_view sentence, const model::Facts& more = {}) {
    evidence.append(evidence.empty() ? "" : " ").append(sentence);
    facts.insert(facts.end(), more.begin(), more.end());
  }
};

/// A fault matters if it costs this share of the run.
inline constexpr double notable_fault_share = 0.01;
/// Whatever the reason, it matters if a settled run is stopped for this share of its time.
inline constexpr double notable_stopped_share = 0.05;
/// So it does if GC takes this share of its CPU time.
inline constexpr double notable_gc_share = 0.5;

/// The length from which a stop is a finding whatever its reason: the user's goal, or else half a second.
WallTime long_stop_limit(std::span<const model::Budget> goals);

/// All that a rule may look at.
struct Case {
  const model::Run& run;
  const model::Trends& trends;
  const model::Account& account;
  std::span<const model::Budget> goals{};
  bool is_job = false;  ///< The program is known to do one job and end.
  /// What has been found so far. Only symptoms and remedies may depend on it.
  std::vector<Found> found{};

  /// Whether it has been found, or was saved with the run.
  bool has(const FindingKind& kind) const;
  /// The user's limit for the metric of that name.
  std::optional<double> goal_for(std::string_view metric) const;
  /// How long a fault may make a stop.
  WallTime stop_goal() const;
  /// 1 if the run has no wall time.
  double share_of_run(WallTime time) const;
  /// The same, had a short run gone on with no more stops until it was settled.
  double share_when_settled(WallTime time) const;
  WallTime stopped() const { return run.costs ? run.costs->stopped : WallTime{}; }

  /// Whether a fault takes enough of the run for its owner to care.
  bool is_costly(WallTime total) const;
  /// Whether it does that, or makes a stop longer than the goal.
  bool matters(WallTime total, WallTime longest) const { return is_costly(total) || longest > stop_goal(); }
  bool matters(const Count& pauses) const { return matters(pauses.paused, pauses.longest); }
};

/// One code. A file CODE.cpp in a folder of findings defines it, and the build lists it.
struct FindingKind {
  enum class Role : std::uint8_t {
    fault,    ///< It explains some of the account, and is ranked by its cost.
    symptom,  ///< It is ranked in the same way, but is tried last, on what the faults leave unexplained.
    failure,  ///< The program died or got an error. It comes before those, whatever it has cost.
    risk,     ///< It will lead to such a failure, or it did. It comes first.
  };
  /// The code that a recording's samples can point to.
  enum class Culprit : std::uint8_t { none, allocator, leak };
  /// What a run must show for the rule to be tried, beside its single pauses.
  enum class Needs : std::uint8_t {
    nothing,
    safepoints,
    phases,
    cpu_of_pauses,
    a_watched_process,
    memory_readings,
    a_heap_dump,
    stalls,
    length
  };

  std::string_view code;
  std::string_view title;
  /// These three are for the reference page.
  std::string_view found_when;
  std::string_view cause;
  std::string_view usual_cure;
  std::optional<Found> (*find)(const Case&) = nullptr;
  std::string_view remedy{};
  Role role = Role::fault;
  /// Findings that are left out beside this one, because it is the reason for what they see.
  std::array<const FindingKind*, 4> replaces{};
  Culprit culprit = Culprit::none;
  Needs needs = Needs::nothing;
  /// Its cost falls as collections grow rarer, so it does not explain away a heap that makes them frequent.
  bool comes_with_each_pause = false;
};

using Kinds = std::span<const FindingKind* const>;

#define GCMETER_FINDING(code) extern const FindingKind code;
#include "general_findings.inc"
#undef GCMETER_FINDING

Kinds general_kinds();

}  // namespace gcmeter::findings
