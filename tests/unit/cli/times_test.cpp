#include "cli/times.hpp"

#include <gmock/gmock.h>

#include <cstdlib>
#include <ctime>

#include "core/date.hpp"

namespace gcmeter::cli {
namespace {

TEST(Times, AreReadAsPeopleTypeThem) {
  ::setenv("TZ", "CET-1CEST,M3.5.0,M10.5.0/3", 1);
  ::tzset();
  // Summer time began the night before.
  const std::int64_t now = core::parse_date("2026-03-29T10:00:00Z").value();
  for (const auto& [typed, meant] : std::initializer_list<std::pair<const char*, const char*>>{
           {"03:12", "2026-03-29T01:12:00Z"},
           {"3:12 AM", "2026-03-29T01:12:00Z"},
           {"3pm", "2026-03-28T14:00:00Z"},
           {"12:30am", "2026-03-28T23:30:00Z"},
           {"03:12:05.5 UTC", "2026-03-29T03:12:05.5Z"},
           {"03:12-05:00", "2026-03-29T08:12:00Z"},
           {"yesterday at 03:12", "2026-03-28T02:12:00Z"},
           {"today 11pm", "2026-03-29T21:00:00Z"},
           {"2026-01-31 12:00", "2026-01-31T11:00:00Z"},
           {"2026-01-31T12:00:00+0300", "2026-01-31T09:00:00Z"},
           {"03:12 CEST", "2026-03-29T01:12:00Z"},
           {"03:12 CET", "2026-03-29T02:12:00Z"},
           {"2025-10-26 02:30 CEST", "2025-10-26T00:30:00Z"},
           {"2025-10-26 02:30 CET", "2025-10-26T01:30:00Z"},
           {"Sat Jan 31 12:00:00 CET 2026", "2026-01-31T11:00:00Z"},
           {"Mar 28 03:12", "2026-03-28T02:12:00Z"},
           {"Dec 30 3:12pm", "2025-12-30T14:12:00Z"},
           {"28 March at 03:12", "2026-03-28T02:12:00Z"},
           {"Sat Mar 28 03:12:05 UTC 2026", "2026-03-28T03:12:05Z"},
           {"Sat, 28 Mar 2026 03:12:05 +0300", "2026-03-28T00:12:05Z"},
           {"28/Mar/2026:03:12:05 +0000", "2026-03-28T03:12:05Z"},
           {"28-Mar-2026 03:12:05.250", "2026-03-28T02:12:05.25Z"},
           {"Mar 28, 2026 3:12:05 PM", "2026-03-28T14:12:05Z"},
           {"Mar 28, 2026 @ 03:12:05.250", "2026-03-28T02:12:05.25Z"},
           {"2026/03/28 03:12", "2026-03-28T02:12:00Z"},
           {"1774667525", "2026-03-28T03:12:05Z"},
           {"@1774667525.25", "2026-03-28T03:12:05.25Z"},
           {"1774667525250", "2026-03-28T03:12:05.25Z"},
           {"2 hours ago", "2026-03-29T08:00:00Z"},
           {"1 minute 5 seconds ago", "2026-03-29T09:58:55Z"},
           {"90 min ago", "2026-03-29T08:30:00Z"}})
    EXPECT_EQ(parse_edge(typed, now).value().ns, core::parse_date(meant)) << typed;
  for (const char* typed : {"", "3", "24:00", "13pm", "03:61", "2026-02-30 03:12", "yesterday", "ago", "3:1",
                            "03/04/2026 03:12", "Mar 28", "Mar 03:12", "Feb 30 03:12", "17746675", "9999999999"})
    EXPECT_FALSE(parse_edge(typed, now)) << typed;
  ::unsetenv("TZ");
  ::tzset();
}

}  // namespace
}  // namespace gcmeter::cli
