#include "sources/requests/layout.hpp"

#include <algorithm>
#include <array>

#include "model/result.hpp"
#include "sources/requests/stamps.hpp"
#include "sources/text/scan.hpp"

namespace gcmeter::sources::requests {
namespace {

/// A tool is known by the names of its fields.
struct Tool {
  const char* stamp;
  bool stamps_the_end;
  const char* duration;
  std::int64_t duration_unit_ns;
  std::optional<std::int64_t> stamp_unit_ns{};
  const char* kind = nullptr;  ///< The field that tells requests from other rows.
  std::string_view kind_of_a_request{};
};

constexpr auto tools = std::to_array<Tool>({
    // JMeter
    {"timeStamp", false, "elapsed", millisecond},
    // k6
    {"timestamp", true, "metric_value", millisecond, std::nullopt, "metric_name", "http_req_duration"},
    // hey
    {"offset", false, "response-time", second, second},
    // nginx, where its format names the variables
    {"msec", true, "request_time", second},
    {"msec", true, "rt", second},
    {"time_iso8601", true, "request_time", second},
    {"time_local", true, "request_time", second},
    {"date", true, "request_time", second},
    {"date", true, "rt", second},
});

constexpr std::string_view advice_for_access_logs =
    "an access log does not say what its fields mean. If its last field is the duration, add "
    "`--request-start date --request-duration last:us` for %D of Tomcat 10 or Jetty, the same with last:ms for %D of "
    "Tomcat 9, or `--request-end date --request-duration last:s` for $request_time of nginx";

Rows::Place place_of(Rows& rows, const model::RequestField& field, std::string_view option) {
  const auto place = rows.place_of(field.name);
  if (!place)
    throw InputError{
        R"(it has no field "{}", which {} names. A field is a heading, a key, a number from 1, "last" or "date")",
        field.name, option};
  return *place;
}

}  // namespace

Layout layout_of(Rows& rows, const model::RequestFiles& given) {
  const auto* const tool = std::ranges::find_if(tools, [&rows](const Tool& each) {
    return rows.place_of(each.stamp) && rows.place_of(each.duration) &&
           (each.kind == nullptr || rows.place_of(each.kind));
  });
  std::optional<model::RequestField> stamp = given.end ? given.end : given.start;
  std::optional<model::RequestField> duration = given.duration;
  Layout layout{.stamps_the_end = given.end.has_value()};
  if (tool != tools.end()) {
    if (!stamp) layout.stamps_the_end = tool->stamps_the_end;
    if (!stamp) stamp = {tool->stamp, tool->stamp_unit_ns};
    if (!duration) duration = {tool->duration, tool->duration_unit_ns};
    if (tool->kind != nullptr) layout.filter = {place_of(rows, {tool->kind}, ""), tool->kind_of_a_request};
  }
  if (!stamp && !duration) {
    const auto date = rows.place_of("date");
    if (date && is_access_log_date(rows.value(*date))) throw InputError{"{}", advice_for_access_logs};
    throw InputError{
        "it is not from JMeter, k6 or hey, so name its fields, as in `--request-start 1 --request-duration "
        "latency:ms`. Use --request-end if the time stamp is that of the end"};
  }
  if (!stamp)
    throw InputError{
        "a time stamp may be of the start of a request, as in Tomcat and Jetty, or of its end, as in nginx. Say which "
        "with --request-start FIELD or --request-end FIELD"};
  if (!duration || !duration->unit_ns)
    throw InputError{"name the field with the duration and its unit, as in --request-duration last:ms"};
  layout.stamp = place_of(rows, *stamp, layout.stamps_the_end ? "--request-end" : "--request-start");
  layout.stamp_unit_ns = stamp->unit_ns;
  layout.duration = place_of(rows, *duration, "--request-duration");
  layout.duration_unit_ns = *duration->unit_ns;
  return layout;
}

}  // namespace gcmeter::sources::requests
