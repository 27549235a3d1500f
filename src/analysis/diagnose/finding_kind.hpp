#pragma once

#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "model/profile.hpp"
#include "runtimes/hotspot/advice.hpp"
#include "runtimes/hotspot/options.hpp"

namespace gcmeter::analysis {

namespace hotspot = runtimes::hotspot;
using model::Motive;

/// What a rule found.
struct Found {
  std::string evidence{};  ///< With a {name} for each fact.
  model::Facts facts{};
  WallTime cost{};
  std::string title{};   ///< In place of the kind's own.
  std::string remedy{};  ///< The same.
  runtimes::hotspot::Options options{};
  std::function<bool(const model::Stop&)> is_shown_by{};  ///< Which of the worst stops are evidence for it.

  /// Appends a sentence to the evidence, with its facts.
  void add(std::string_view sentence, const model::Facts& more) {
    evidence.append(evidence.empty() ? "" : " ").append(sentence);
    facts.insert(facts.end(), more.begin(), more.end());
  }
};

/// One code. A file findings/CODE.cpp defines it as `findings::CODE`, and the build lists it.
struct FindingKind {
  /// Findings are ranked by this, and then by their cost.
  enum class Weight : std::uint8_t { symptom, ordinary, fatal, explains_the_others };

  std::string_view code;
  std::string_view title;
  std::string_view found_when;  ///< For the reference page.
  /// Rules run in this order, which also ranks findings of equal cost. The run has the findings of the earlier ones.
  /// Below `first_effect` are the reasons for collections, most of which are looked for only in HotSpot.
  int order = 0;
  std::optional<Found> (*find)(model::Run&) = nullptr;
  std::string_view remedy{};  ///< It names no option, so it suits any runtime.
  std::string (*remedy_on_hotspot)(const runtimes::hotspot::Jvm&) = nullptr;
  Weight (*weight)(const model::Run&) = nullptr;
  /// The code that a recording's samples can point to.
  enum class Culprit : std::uint8_t { none, allocator, leak };
  Culprit culprit = Culprit::none;
  bool suits_any_runtime = false;  ///< For a reason that sizes alone show.
  /// What a run must show for the rule to be tried, beside its single pauses.
  enum class Needs : std::uint8_t { nothing, safepoints, phases, cpu_of_pauses, a_watched_process, stalls, length };
  Needs needs = Needs::nothing;

  static constexpr int first_effect = 100;

  std::string remedy_for(const model::Run& run) const;
};

namespace findings {

#define GCMETER_FINDING(code) extern const FindingKind code;
#include "finding_list.inc"
#undef GCMETER_FINDING

}  // namespace findings

/// A stop of this length is worth a finding by itself.
inline constexpr WallTime worth_a_finding{std::chrono::milliseconds{50}};
using model::settled_run;

/// For those of the worst stops that match, with the longest as the example. It takes one long stop, or many that make
/// up most of the worst.
std::optional<Found> among_stops(const model::Run& run, const std::function<bool(const model::Stop&)>& match);
/// The same, with the evidence and the remedy of that stop.
std::optional<Found> among_explained_stops(const model::Run& run, const std::function<bool(const model::Stop&)>& match);
std::optional<Found> among_stops_caused_by(const model::Run& run, model::Cause cause);
bool has_finding(const model::Run& run, const FindingKind& kind);

/// Whether the application asked for the collection in the stop, and that took much of it.
bool was_asked_for(const model::Run& run, const model::Stop& stop);

/// Concurrent work suffers from a lack of CPUs too, and no stop shows it.
struct LongWaits {
  Found found;
  bool is_from_a_limit = false;
};
std::optional<LongWaits> long_waits_for_a_cpu(const model::Run& run);

}  // namespace gcmeter::analysis
