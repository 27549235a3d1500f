#include "cli/times.hpp"

#include <boost/algorithm/string/case_conv.hpp>
#include <fmt/chrono.h>

#include <algorithm>
#include <ctime>
#include <tuple>

#include "cli/values.hpp"
#include "core/date.hpp"
#include "core/parse.hpp"

namespace gcmeter::cli {
namespace {

constexpr std::int64_t second_ns = 1'000'000'000;
constexpr std::int64_t day_ns = 86'400 * second_ns;
constexpr int first_year = 1970;
constexpr int year_zero = 1900;  ///< Of `std::tm`.

/// What the last digit of a number is worth, in nanoseconds. `unit` is what 1 is worth.
std::int64_t resolution(std::string_view number, std::int64_t unit) {
  const std::size_t point = number.find_first_of(".,");
  for (std::size_t i = point; point != std::string_view::npos && i + 1 < number.size(); ++i) unit /= 10;
  return std::max<std::int64_t>(unit, 1);
}

model::Focus focus_on(model::Window::Edge moment, std::int64_t before, std::int64_t length) {
  return {.span = {model::Window::Edge{moment.ns - before, moment.is_time_of_day},
                   model::Window::Edge{moment.ns - before + length, moment.is_time_of_day}},
          .takes_the_nearest = true,
          .moment_ns = length <= second_ns ? std::optional{moment.ns} : std::nullopt};
}

/// Removes the word, wherever it stands. Returns whether it was there.
bool take(std::string& text, std::string_view word) {
  const std::size_t at = text.find(word);
  if (at != std::string::npos) text.erase(at, word.size());
  return at != std::string::npos;
}

/// Makes "3:12" and "3pm" into "03:12" and "15:00". Empty if it has no hour.
std::string on_24_hour_clock(std::string time) {
  const bool is_pm = take(time, "pm");
  const bool has_half = is_pm || take(time, "am");
  if (has_half && time.find(':') == std::string::npos) time += ":00";
  const std::size_t colon = time.find(':');
  const auto hour = core::to_integer<unsigned>(std::string_view{time}.substr(0, colon));
  if (!hour || colon > 2 || *hour > (has_half ? 12U : 23U)) return "";
  return fmt::format("{:02}{}", has_half ? (*hour % 12) + (is_pm ? 12 : 0) : *hour, time.substr(colon));
}

/// Removes the name that the local zone has in summer or in winter, and returns its offset. Other names of zones are
/// ambiguous. `around` is a time in the year that is meant.
std::optional<std::int64_t> take_local_zone(std::string& text, std::int64_t around) {
  for (const std::int64_t days : {0, -91, 91, 182}) {
    const std::int64_t then = around + (days * day_ns);
    const std::string name = fmt::format(" {:%Z}", fmt::localtime(static_cast<std::time_t>(then / second_ns)));
    if (name != " UTC" && name != " GMT" && name.back() > '9' && take(text, boost::algorithm::to_lower_copy(name)))
      return model::local_offset_ns(then);
  }
  return std::nullopt;
}

/// Removes the year that `date` prints last.
std::optional<int> take_last_year(std::string& text) {
  const std::size_t space = text.rfind(' ');
  const std::string_view word = std::string_view{text}.substr(space + 1);
  const auto year = word.size() == 4 ? core::to_integer<int>(word) : std::nullopt;
  if (space == std::string::npos || year < first_year) return std::nullopt;
  text.erase(space);
  return year;
}

int latest_year_with(const std::tm& day, std::int64_t now) {
  // It may be tomorrow already in the zone that the text names.
  const std::tm tomorrow = fmt::localtime(static_cast<std::time_t>((now + day_ns) / second_ns));
  const bool is_ahead = std::tie(day.tm_mon, day.tm_mday) > std::tie(tomorrow.tm_mon, tomorrow.tm_mday);
  return year_zero + tomorrow.tm_year - (is_ahead ? 1 : 0);
}

/// Rewrites a date as logs and `date` print it, such as "30/dec/2026:03:12" or "wed dec 30 03:12", so that the text
/// starts as "2026-12-30 ". With no year it is the latest such day. Any other text is returned as it is.
std::string with_iso_date(std::string text, std::int64_t now) {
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
    const int year = has_year ? year_zero + day.tm_year : take_last_year(time).value_or(latest_year_with(day, now));
    return fmt::format("{}-{:02}-{:02} {}", year, day.tm_mon + 1, day.tm_mday, time);
  }
  return text;
}

/// [DATE | today | yesterday] HH:MM[:SS[.FFF]] [am | pm] [ZONE], in lower case.
std::optional<model::Focus> parse_clock_time(std::string text, std::int64_t now) {
  const bool is_yesterday = take(text, "yesterday");
  const bool is_named_day = is_yesterday || take(text, "today");
  const bool has_date = text.size() > 11 && text[4] == '-';
  const std::string date = has_date ? text.substr(0, 11) : "1970-01-02T";
  text.erase(0, has_date ? date.size() : 0);
  if (is_named_day) take(text, " at ");
  const auto named_offset = take_local_zone(text, has_date ? core::parse_date(date + "12:00:00Z").value_or(now) : now);
  std::erase(text, ' ');
  const bool is_utc = take(text, "utc") || take(text, "gmt") || take(text, "z");
  const std::size_t sign = std::min(text.find_first_of("+-"), text.size());
  const std::string zone = sign == text.size() && is_utc ? "Z" : text.substr(sign);
  std::string time = on_24_hour_clock(text.substr(0, sign));
  const bool has_seconds = time.size() > 5;
  const std::int64_t length = has_seconds ? resolution(time, second_ns) : 60 * second_ns;
  if (!has_seconds) time += ":00";
  auto shown = core::parse_date(date + time + 'Z');
  const auto in_zone = zone.empty() ? shown : core::parse_date(date + time + zone);
  if (!shown || !in_zone || time[3] > '5' || (has_date && is_named_day)) return std::nullopt;

  const auto offset = zone.empty() ? named_offset : std::optional{*shown - *in_zone};
  if (is_named_day) {
    const std::int64_t today = (now + offset.value_or(model::local_offset_ns(now))) / day_ns;
    shown = (*shown % day_ns) + ((is_yesterday ? today - 1 : today) * day_ns);
  }
  const bool is_daily = !has_date && !is_named_day;
  const std::int64_t moment = offset ? *shown - *offset : model::from_local(*shown);
  model::Focus focus = focus_on({is_daily ? *shown : moment, true}, 0, length);
  focus.is_daily = is_daily;
  focus.utc_offset_ns = offset;
  focus.zone_is_assumed = !offset;
  return focus;
}

/// Seconds or milliseconds since 1970, told apart by their ten or thirteen digits.
std::optional<model::Focus> parse_epoch(std::string_view text) {
  if (text.starts_with('@')) text.remove_prefix(1);
  const std::string_view whole = text.substr(0, text.find('.'));
  if ((whole.size() != 10 && whole.size() != 13) || text.find_first_not_of("0123456789.") != std::string_view::npos)
    return std::nullopt;
  const std::int64_t unit = whole.size() == 10 ? second_ns : second_ns / 1000;
  const auto count = core::to_integer<std::int64_t>(whole);
  const auto fraction = parse_duration(fmt::format("0{}{}", text.substr(whole.size()), unit == second_ns ? "s" : "ms"));
  if (!count || !fraction || *count > INT64_MAX / 2 / unit) return std::nullopt;
  return focus_on({(*count * unit) + fraction->count(), true}, 0, resolution(text, unit));
}

}  // namespace

std::int64_t now_ns() {
  return std::chrono::nanoseconds{std::chrono::system_clock::now().time_since_epoch()}.count();
}

std::string in_local_zone(std::int64_t epoch_ns) {
  const std::tm local = fmt::localtime(static_cast<std::time_t>(epoch_ns / second_ns));
  return fmt::format("{:%F %T} in this machine's zone, {:%Z (%z)}", local, local);
}

Result<model::Focus> parse_moment(std::string_view text, std::int64_t now) {
  std::string words = boost::algorithm::to_lower_copy(std::string{text});
  if (words == "now") words = "0s ago";
  if (const auto focus = parse_epoch(words)) return *focus;
  if (const auto focus = parse_clock_time(with_iso_date(words, now), now)) return *focus;
  const bool is_past = words.ends_with("ago") && take(words, "ago");
  if (is_past) {
    std::erase(words, ' ');
    for (const std::string_view unit :
         {"seconds", "second", "sec", "minutes", "minute", "mins", "hours", "hour", "days", "day"}) {
      if (const std::size_t at = words.find(unit); at != std::string::npos) words.erase(at + 1, unit.size() - 1);
    }
  }
  const auto span = parse_duration(words == "0" ? "0s" : words);
  if (!span) {
    return failure(
        "\"{}\" is not a time from the start, such as 90s, a time of day, such as 03:12 or \"10m ago\", or a date, "
        "such as 2026-01-31T03:12Z",
        text);
  }
  const std::size_t unit_at = words.find_last_of("0123456789.") + 1;
  const auto unit = parse_duration("1" + words.substr(unit_at)).value_or(std::chrono::seconds{1});
  const std::int64_t length =
      resolution(words.substr(0, unit_at).substr(words.find_last_not_of("0123456789.", unit_at - 1) + 1), unit.count());
  return focus_on({is_past ? now - span->count() : span->count(), is_past}, length / 2, length);
}

Result<model::Window::Edge> parse_edge(std::string_view text, std::int64_t now) {
  if (const auto span = parse_duration(text == "0" ? "0s" : text)) return model::Window::Edge{span->count(), false};
  return parse_moment(text, now).map([&](const model::Focus& given) {
    const model::Window span = on_latest_day(given, now).span;
    const model::Window::Edge from = span.from.value_or(model::Window::Edge{});
    // What lies some time ago is in the middle of its span.
    return text.find(':') == std::string_view::npos && text.ends_with("ago")
               ? model::Window::Edge{from.ns + ((span.to.value_or(from).ns - from.ns) / 2), true}
               : from;
  });
}

}  // namespace gcmeter::cli
