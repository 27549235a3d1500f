#pragma once

#include <cstdint>
#include <string>

namespace gcmeter::cli {

/// Rewrites a date as logs and `date` print it, such as "30/dec/2026:03:12" or "wed dec 30 03:12", so that the text
/// starts as "2026-12-30 ". With no year it is the latest such day. Any other text is returned as it is.
std::string with_iso_date(std::string text, std::int64_t now_ns);

}  // namespace gcmeter::cli
