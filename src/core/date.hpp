#pragma once

#include <chrono>
#include <cstdint>
#include <optional>
#include <string_view>

namespace gcmeter::core {

/// Nanoseconds since 1970, from all of a text such as 2026-01-31T12:00:00.250+0100. The fraction may follow a comma or
/// be missing, and the zone may be Z or have a colon.
constexpr std::optional<std::int64_t> parse_date(std::string_view text) {
  bool valid = text.size() >= 20 && text[4] == '-' && text[7] == '-' && text[13] == ':' && text[16] == ':' &&
               (text[10] == 'T' || text[10] == 't' || text[10] == ' ');
  if (!valid) return std::nullopt;
  const auto two_digits = [&](std::size_t at) {
    const auto tens = static_cast<unsigned>(text[at] - '0');
    const auto ones = static_cast<unsigned>(text[at + 1] - '0');
    valid = valid && tens < 10 && ones < 10;
    return valid ? static_cast<int>((10 * tens) + ones) : 0;
  };
  using namespace std::chrono;
  const year_month_day date{year{(100 * two_digits(0)) + two_digits(2)}, month{static_cast<unsigned>(two_digits(5))},
                            day{static_cast<unsigned>(two_digits(8))}};
  nanoseconds time = hours{two_digits(11)} + minutes{two_digits(14)} + seconds{two_digits(17)};
  text.remove_prefix(19);
  if (text[0] == '.' || text[0] == ',') {
    text.remove_prefix(1);
    for (std::int64_t unit = 100'000'000; !text.empty() && text[0] >= '0' && text[0] <= '9'; unit /= 10) {
      time += nanoseconds{unit * (text[0] - '0')};
      text.remove_prefix(1);
    }
  }
  if ((text.size() == 5 || (text.size() == 6 && text[3] == ':')) && (text[0] == '+' || text[0] == '-')) {
    const minutes offset = hours{two_digits(1)} + minutes{two_digits(text.size() - 2)};
    time += text[0] == '+' ? -offset : offset;
  } else if (text != "Z" && text != "z") {
    return std::nullopt;
  }
  if (!valid || !date.ok() || date.year() < year{1970} || date.year() > year{2110}) return std::nullopt;
  return (sys_days{date}.time_since_epoch() + time).count();
}

}  // namespace gcmeter::core
