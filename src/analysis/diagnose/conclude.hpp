#pragma once

#include <span>
#include <vector>

#include "model/evidence.hpp"

/// The last steps from events to a profile. Every command takes them, so all give the same verdict.
namespace gcmeter::analysis {

/// Closes the run's account, explains its worst stops and diagnoses it. A saved run that has its verdict is judged
/// again only if there are goals.
model::Run finished(model::MeasuredRun run, std::span<const model::Budget> goals = {});
std::vector<model::Run> finished(std::vector<model::MeasuredRun> runs, std::span<const model::Budget> goals = {});

/// Gives the total of finished runs the weightiest finding of each kind, and its verdict. It comes last, since the
/// verdict depends on the total's notes and on the command.
void conclude(model::Profile& profile);

}  // namespace gcmeter::analysis
