#pragma once

#include <chrono>
#include <span>
#include <string_view>

#include "model/gate.hpp"
#include "model/group_rule.hpp"
#include "model/request_log.hpp"
#include "model/result.hpp"
#include "model/tuning.hpp"

/// The values of options.
namespace gcmeter::cli {

/// "250ms", "1.5s", "1h30m". A bare number is refused: jstat takes it as milliseconds, and most tools as seconds.
Result<std::chrono::nanoseconds> parse_duration(std::string_view text);

/// NAME=GLOB, checked against the rules that came before it.
Result<model::GroupRule> parse_group(std::string_view text, bool gc, std::span<const model::GroupRule> earlier);

/// One of which less is better.
Result<const model::Metric*> parse_metric(std::string_view name);

/// "20%" is 0.2. A bare number is refused: it could be either.
Result<double> parse_percentage(std::string_view text);

/// METRIC=VALUE or METRIC<=VALUE, with a unit that suits the metric.
Result<model::Budget> parse_budget(std::string_view text);

/// The same for `tune`, where it may also be NAME>=VALUE, or name a figure that only the load's measures define. It
/// adds the goal to the request.
Result<void> add_goal(std::string_view text, model::TuneRequest& request);

/// NAME=REGEX or NAME:UNIT=REGEX.
Result<model::Measure> parse_measure(std::string_view text);

/// FIELD or FIELD:UNIT.
Result<model::RequestField> parse_request_field(std::string_view text);

/// A duration that may have a sign.
Result<WallTime> parse_shift(std::string_view text);

/// "512MiB" or "2g". A bare number is refused.
Result<std::int64_t> parse_size(std::string_view value);

Result<model::Aim> parse_aim(std::string_view text);

/// METRIC, or METRIC=PERCENT.
Result<model::Increase> parse_increase(std::string_view text);

}  // namespace gcmeter::cli
