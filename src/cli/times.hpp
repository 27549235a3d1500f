#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "model/focus.hpp"
#include "model/result.hpp"

/// Times as people type them. `now` counts from 1970, and a time without a zone is local.
namespace gcmeter::cli {

std::int64_t now_ns();

/// "2026-01-31 03:12:00 in this machine's zone, CET (+0100)"
std::string in_local_zone(std::int64_t epoch_ns);

/// "90s" from the start, "10m ago", "03:12", "3:12 pm", "yesterday 03:12" or "2026-01-31 03:12:05 UTC". It stands for
/// all the moments that would be written so.
Result<model::Focus> parse_moment(std::string_view text, std::int64_t now = now_ns());

/// The same, as one moment. A time of day is the last such time.
Result<model::Window::Edge> parse_edge(std::string_view text, std::int64_t now = now_ns());

}  // namespace gcmeter::cli
