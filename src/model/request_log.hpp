#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "model/requests.hpp"

/// Files of requests, on their way from the reader to the analysis. Nothing but the times of a request is kept.
namespace gcmeter::model {

/// What the user says of a field.
struct RequestField {
  std::string name{};
  std::optional<std::int64_t> unit_ns{};
};

struct RequestFiles {
  std::vector<std::string> paths{};
  /// At most one of these two is set.
  std::optional<RequestField> start{};
  std::optional<RequestField> end{};
  std::optional<RequestField> duration{};
  WallTime shift{};  ///< It is added to every time stamp.
};

struct RequestLog {
  using OnRequests = std::function<void(std::span<const Period>)>;

  /// Gives all the requests, some at a time, in order of their starts. It may be called again.
  std::function<void(const OnRequests&)> read{};
  bool has_dates = false;
  /// A request may have been up to so much later than its time stamp says.
  std::int64_t stamp_step = 0;
  std::int64_t duration_step = 0;
  std::vector<std::string> notes{};

  /// Such stamps do not show which requests were open during a stop.
  bool is_coarse() const { return stamp_step >= 100'000'000; }
};

}  // namespace gcmeter::model
