#pragma once

#include <string>
#include <vector>

#include "analysis/diagnose/stop_facts.hpp"

/// A sentence for each figure that a rule rests on. It is empty where the figure is unknown.
namespace gcmeter::analysis::evidence {

std::string reach(const StopFacts& facts);
std::string rest(const StopFacts& facts);
std::string logging(const StopFacts& facts, WallTime waited);
std::string operation(const StopFacts& facts);
std::string throttling(const StopFacts& facts);
std::string waiting(const StopFacts& facts);
std::string pause_cpu(const StopFacts& facts);
std::string system_time(const StopFacts& facts);
std::string starved_or_throttled();
std::string busy_workers(const Teamwork& team);
std::string idle_workers(const StopFacts& facts);
std::string termination(const Teamwork& team);
std::string whole_pause(const StopFacts& facts);

/// The rows that have no others under them, longest first.
std::vector<const model::Step*> leaves_by_time(const model::Stop::Pause& pause);
std::vector<std::string> longest_phases(const model::Stop::Pause& pause);

}  // namespace gcmeter::analysis::evidence
