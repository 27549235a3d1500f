#pragma once

#include <optional>

#include "runtimes/hotspot/sizing.hpp"

/// What the findings on G1's and CMS's concurrent cycles share. A level is a share of the old generation.
namespace gcmeter::runtimes::hotspot {

using Shortage = model::Trends::Shortage;

/// The start of a finding on the times that G1 or CMS ran out of room for this reason. Nothing unless it is the
/// costliest of the reasons, it matters, and the live set leaves the collector room to work in.
std::optional<Found> shortages_for(const Case& c, Shortage reason);

/// The mean of one of the levels of those times.
double mean_level(const Case& c, Shortage reason, double model::Trends::Shortages::* level);

/// Has cycles start at this level and no other, and adds that as the fact `new_threshold_share`.
void set_threshold(const Case& c, double level, Found& found);

}  // namespace gcmeter::runtimes::hotspot
