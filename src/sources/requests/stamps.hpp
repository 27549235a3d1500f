#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

/// The times in a file of requests. All are in nanoseconds, rounded to microseconds.
namespace gcmeter::sources::requests {

/// A time from then on counts from 1970, and an earlier one from the start of a load.
inline constexpr std::int64_t earliest_date = 1'000'000'000'000'000'000;

/// 31/Dec/2026:08:53:58 +0000
bool is_access_log_date(std::string_view text);
/// That, or 2026-12-31T08:53:58Z.
bool looks_like_a_date(std::string_view text);

/// The number that is all of the text, in that unit. Decimals follow a point or a comma.
std::optional<std::int64_t> time_in(std::string_view text, std::int64_t unit_ns);

/// Reads dates and numbers. Without a unit a number must count from 1970, in which case only one unit can fit.
class StampReader {
 public:
  explicit StampReader(std::optional<std::int64_t> unit_ns) : unit_ns_{unit_ns} {}

  std::optional<std::int64_t> read(std::string_view text);
  /// Whether a date had no zone, and was taken to be in the local one.
  bool assumed_a_zone() const { return assumed_a_zone_; }

 private:
  std::optional<std::int64_t> date_in(std::string_view text);

  std::optional<std::int64_t> unit_ns_;
  std::string last_text_;
  std::optional<std::int64_t> last_date_;
  std::string standard_;
  std::int64_t local_minute_ = -1;
  std::int64_t local_offset_ = 0;
  bool assumed_a_zone_ = false;
};

}  // namespace gcmeter::sources::requests
