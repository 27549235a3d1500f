#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "model/comparison.hpp"

/// The sentences that every output of `compare` shares.
namespace gcmeter::output {

/// Which configuration to take and why, or what would settle that.
std::string recommendation_text(const model::Comparison& comparison);

/// Who won, or that no difference was shown.
std::string verdict_text(const model::Comparison& comparison, const model::Ranking& ranking);

std::string baseline_text(const model::Comparison& comparison, const model::Overhead& overhead);

/// How many runs, on how many CPUs.
std::string plan_text(const model::Comparison& comparison);

/// Without arguments it is the program's name, and those GC options that all its configurations had.
std::string command_text(const model::Comparison& comparison, std::size_t command, bool with_arguments);

inline constexpr std::string_view method_text =
    "Intervals are at 95%. Differences are by Welch's test on logarithms, with Holm's correction over all pairs and "
    "metrics: where there are none, at most 1 comparison in 20 shows any.";

inline constexpr std::string_view overhead_text =
    "This is each total over the smallest total less its GC cost. It exposes barriers, but is a lower bound, since "
    "that "
    "baseline still has some GC cost in it. It holds only if every run does the same fixed amount of work.";

}  // namespace gcmeter::output
