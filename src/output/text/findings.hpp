#pragma once

#include <cstdint>
#include <span>
#include <string>

#include "model/profile.hpp"

namespace gcmeter::output {

/// The conclusion, in whole sentences.
struct Verdict {
  enum class Tone : std::uint8_t { healthy, undecided, wrong };
  Tone tone = Tone::undecided;
  std::string words{};    ///< Empty for a run that has no GC figures.
  std::string options{};  ///< The line to paste, if any.
};

/// `runs` are those that the run is the sum of, if it is one.
Verdict verdict_on(const model::Run& run, std::span<const model::Run> runs = {});
/// A command that failed is never called healthy.
Verdict verdict_on(const model::Profile& profile);

/// What a report opens with.
std::string verdict_text(const model::Profile& profile);

/// The few findings that matter.
std::string findings_text(const model::Run& run, bool all);

}  // namespace gcmeter::output
