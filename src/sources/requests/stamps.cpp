#include "sources/requests/stamps.hpp"

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>

#include "core/date.hpp"
#include "model/focus.hpp"
#include "sources/text/scan.hpp"

namespace gcmeter::sources::requests {
namespace {

constexpr double latest_date = 4.4e18;

std::optional<double> number_in(std::string_view text) {
  double value = 0;
  const char* const last = text.data() + text.size();
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
  if (error != std::errc{} || !(value >= 0)) return std::nullopt;
  if (end == last) return value;
  std::string with_a_point{text};
  const auto comma = static_cast<std::size_t>(end - text.data());
  if (*end != ',' || text.find_first_of(",.", comma + 1) != nowhere || text.find('.') != nowhere) return std::nullopt;
  with_a_point[comma] = '.';
  return number_in(with_a_point);
}

std::optional<std::int64_t> rounded(double ns) {
  return ns < latest_date ? std::optional{std::llrint(ns / microsecond) * microsecond} : std::nullopt;
}

}  // namespace

bool is_access_log_date(std::string_view text) {
  return text.size() >= 20 && text[2] == '/' && text[6] == '/' && text[11] == ':' && is_digit(text[0]);
}

bool looks_like_a_date(std::string_view text) {
  return is_access_log_date(text) ||
         (text.size() >= 19 && (text[4] == '-' || text[4] == '/') && text[13] == ':' && is_digit(text[0]));
}

std::optional<std::int64_t> time_in(std::string_view text, std::int64_t unit_ns) {
  const auto number = number_in(text);
  return number ? rounded(*number * static_cast<double>(unit_ns)) : std::nullopt;
}

std::optional<std::int64_t> StampReader::date_in(std::string_view text) {
  constexpr std::string_view months = "JanFebMarAprMayJunJulAugSepOctNovDec";
  standard_ = text;
  if (is_access_log_date(text)) {
    const std::size_t place = months.find(text.substr(3, 3));
    if (place % 3 != 0 || place == nowhere) return std::nullopt;
    const std::size_t month = (place / 3) + 1;
    standard_.assign(text.substr(7, 4))
        .append({'-', static_cast<char>('0' + (month / 10)), static_cast<char>('0' + (month % 10)), '-'})
        .append(text.substr(0, 2))
        .append(1, 'T')
        .append(text.substr(12));
  }
  standard_[4] = standard_[7] = '-';
  if (const std::size_t space = standard_.find(' ', 11); space != nowhere) standard_.erase(space, 1);
  if (const auto date = core::parse_date(standard_)) return date;
  const auto shown = core::parse_date(standard_.append(1, 'Z'));
  if (!shown) return std::nullopt;
  assumed_a_zone_ = true;
  if (const std::int64_t minute = *shown / (60 * second); minute != local_minute_) {
    local_minute_ = minute;
    local_offset_ = *shown - model::from_local(*shown);
  }
  return *shown - local_offset_;
}

std::optional<std::int64_t> StampReader::read(std::string_view text) {
  if (looks_like_a_date(text)) {
    if (text != last_text_) last_date_ = date_in(last_text_ = text);
    return last_date_ ? std::optional{*last_date_ / microsecond * microsecond} : std::nullopt;
  }
  if (unit_ns_) return time_in(text, *unit_ns_);
  const auto number = number_in(text);
  for (const double unit : {1e9, 1e6, 1e3, 1.0}) {
    if (number && *number * unit >= static_cast<double>(earliest_date) && *number * unit < latest_date)
      return rounded(*number * unit);
  }
  return std::nullopt;
}

}  // namespace gcmeter::sources::requests
