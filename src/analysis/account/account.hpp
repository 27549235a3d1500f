#pragma once

#include <string_view>

#include "analysis/account/split.hpp"

/// Every stop is charged to the account once: most as they stream by, and the worst when their run is finished.
namespace gcmeter::analysis {

/// `operation` is the safepoint's name, or empty. A stop over `long_stop` also counts among the long ones.
void charge(model::Account& account, const model::StopTimes& times, const Split& split, std::string_view operation,
            WallTime long_stop);

/// The split of one of the run's worst stops, with what only the whole run shows. It must have its `times`.
Split split_of(const model::Stop& stop, const model::Run& run);

/// Charges the worst stops, and then the stopped time that the run's sums have and no single stop showed.
void close_account(model::Account& account, const model::Run& run, WallTime long_stop);

/// Nothing for a run in which no stop or pause was timed.
std::optional<model::Costs> costs_of(const model::Account& account, const model::Run& run);

/// The rows that these parts of a stop belong to.
std::vector<model::CostRow> rows_of(const Split& split, WallTime stopped);

}  // namespace gcmeter::analysis
