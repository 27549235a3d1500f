#pragma once

#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "model/profile.hpp"
#include "runtimes/hotspot/advice.hpp"

namespace gcmeter::analysis {

/// What a rule found.
struct Found {
  std::string evidence{};  ///< With a {name} for each fact.
  model::Facts facts{};
  WallTime cost{};
  std::string title{};   ///< In place of the kind's own.
  std::string remedy{};  ///< The same.
};

/// One code. A file findings/CODE.cpp defines it as `findings::CODE`, and the build lists it.
struct FindingKind {
  /// Findings are ranked by this, and then by their cost.
  enum class Weight : std::uint8_t { ordinary, fatal, explains_the_others };

  std::string_view code;
  std::string_view title;
  std::string_view found_when;  ///< For the reference page.
  /// Rules run in this order, which also ranks findings of equal cost. The run has the findings of the earlier ones.
  int order = 0;
  std::optional<Found> (*find)(model::Run&) = nullptr;
  std::string_view remedy{};  ///< It names no option, so it suits any runtime.
  std::string (*remedy_on_hotspot)(const runtimes::hotspot::Jvm&) = nullptr;
  Weight (*weight)(const model::Run&) = nullptr;

  std::string remedy_for(const model::Run& run) const;
};

namespace findings {

#define GCMETER_FINDING(code) extern const FindingKind code;
#include "finding_list.inc"
#undef GCMETER_FINDING

}  // namespace findings

/// A stop of this length is worth a finding by itself.
inline constexpr WallTime worth_a_finding{std::chrono::milliseconds{50}};
/// A shorter run is mostly start-up, and its shares say little.
inline constexpr WallTime settled_run{std::chrono::seconds{30}};

/// For those of the worst stops that match, with the longest as the example. It takes one long stop, or many that make
/// up most of the worst.
std::optional<Found> among_stops(const model::Run& run, const std::function<bool(const model::Stop&)>& match);
/// The same, with the evidence and the remedy of that stop.
std::optional<Found> among_explained_stops(const model::Run& run, const std::function<bool(const model::Stop&)>& match);
std::optional<Found> among_stops_caused_by(const model::Run& run, model::Cause cause);
/// Whether the application asked for the collection in the stop, and that took much of it.
bool was_asked_for(const model::Run& run, const model::Stop& stop);

/// Concurrent work suffers from a lack of CPUs too, and no stop shows it.
struct LongWaits {
  Found found;
  bool is_from_a_limit = false;
};
std::optional<LongWaits> long_waits_for_a_cpu(const model::Run& run);

/// Where most collections have a trigger that a larger heap would not prevent: a sentence on that, and its remedy.
std::optional<Found> needless_collections(const model::Run& run);

}  // namespace gcmeter::analysis
