#include "cli/dates.hpp"

#include <fmt/chrono.h>

#include <ctime>
#include <optional>
#include <tuple>

#include "core/parse.hpp"

namespace gcmeter::cli {
namespace {

constexpr int first_year = 1970;
constexpr int year_zero = 1900;  ///< Of `std::tm`.

/// Removes the year that `date` prints last.
std::optional<int> take_last_year(std::string& text) {
  const std::size_t space = text.rfind(' ');
  const std::string_view word = std::string_view{text}.substr(space + 1);
  const auto year = word.size() == 4 ? core::to_integer<int>(word) : std::nullopt;
  if (space == std::string::npos || year < first_year) return std::nullopt;
  text.erase(space);
  return year;
}

int latest_year_with(const std::tm& day, std::int64_t now_ns) {
  // It may be tomorrow already in the zone that the text names.
  const std::tm tomorrow = fmt::localtime(static_cast<std::time_t>((now_ns / 1'000'000'000) + 86'400));
  const bool is_ahead = std::tie(day.tm_mon, day.tm_mday) > std::tie(tomorrow.tm_mon, tomorrow.tm_mday);
  return year_zero + tomorrow.tm_year - (is_ahead ? 1 : 0);
}

}  // namespace

std::string with_iso_date(std::string text, std::int64_t now_ns) {
  std::tm ignored{};
  const char* start = ::strptime(text.c_str(), "%a", &ignored);
  if (!start) start = text.c_str();
  if (*start == ',') ++start;
  // Days and months that are both numbers are left out, since countries order them differently.
  for (const std::string_view format :
       {" %b %d, %Y", " %b %d %Y", " %d %b %Y", " %d-%b-%Y", " %d/%b/%Y", " %Y/%m/%d", " %b %d", " %d %b"}) {
    std::tm day{};
    const char* end = ::strptime(start, std::string{format}.c_str(), &day);
    const bool has_year = format.find('Y') != std::string_view::npos;
    if (!end || (has_year ? year_zero + day.tm_year < first_year : *end == ':')) continue;
    std::string time{end};
    time.erase(0, time.find_first_not_of(" ,:@"));
    if (time.starts_with("at ")) time.erase(0, 3);
    const int year = has_year ? year_zero + day.tm_year : take_last_year(time).value_or(latest_year_with(day, now_ns));
    return fmt::format("{}-{:02}-{:02} {}", year, day.tm_mon + 1, day.tm_mday, time);
  }
  return text;
}

}  // namespace gcmeter::cli
