#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

#include "core/date.hpp"
#include "model/events.hpp"
#include "sources/text/scan.hpp"

namespace gcmeter::sources::hotspot_log {

struct LegacyStamp {
  model::Stamp stamp{};
  std::optional<std::int64_t> gc_id{};
};

/// Removes "2023-09-04T07:00:01.250+0000: 1.250: #0: " from the end of the text, or whichever parts of it are there.
/// Threads that write at once run their stamps together, and such a part is left out.
constexpr LegacyStamp take_legacy_stamp(std::string_view& text) {
  LegacyStamp found;
  std::string_view rest = text;
  if (take_back(rest, ": ")) {
    const auto id = take_number_back(rest, 1);
    if (id && take_back(rest, "#")) {
      found.gc_id = id;
      text = rest;
    }
  }
  rest = text;
  if (take_back(rest, ": ") && rest.size() > 4 && !is_digit(rest[rest.size() - 4])) {
    const auto uptime = take_number_back(rest, second);
    const bool run_together = rest.ends_with('.') || rest.ends_with('+') || rest.ends_with('-') || rest.ends_with(',');
    if (uptime && !run_together) {
      found.stamp.uptime = uptime;
      text = rest;
    }
  }
  rest = text;
  constexpr std::size_t date_size = 28;
  if (take_back(rest, ": ") && rest.size() >= date_size) {
    found.stamp.epoch = core::parse_date(rest.substr(rest.size() - date_size));
    if (found.stamp.epoch) text = rest.substr(0, rest.size() - date_size);
  }
  return found;
}

}  // namespace gcmeter::sources::hotspot_log
