#pragma once

#include <cstdint>
#include <queue>
#include <vector>

#include "model/request_log.hpp"

namespace gcmeter::analysis::requests {

/// A sign among the requests that a stop may have been there: one of up to `room` fits anywhere in `within`.
struct Hole {
  model::Period within{};
  std::int64_t room = 0;
};

/// Keeps the roomiest holes, and so all of those that have more room than `complete_from`.
class Holes {
 public:
  void add(const Hole& hole) {
    if (hole.room > complete_from_) keep(hole);
  }
  /// The roomiest first.
  std::vector<Hole> sorted() const;
  bool empty() const { return kept_.empty(); }
  std::int64_t complete_from() const { return complete_from_; }

 private:
  void keep(const Hole& hole);

  std::vector<Hole> kept_;
  std::int64_t complete_from_ = 0;
};

/// The traces that stops leave among requests.
struct Traces {
  model::Period span{INT64_MAX, INT64_MIN};  ///< From the first start to the last end.
  std::int64_t last_start = 0;
  Holes gaps{};           ///< Times in which no request ended.
  Holes slow_requests{};  ///< Whichever request set a collection off waited for all of it.
};

/// Takes the requests in order of their starts. It throws `InputError` if too many are open at once.
class TraceFinder {
 public:
  explicit TraceFinder(const model::RequestLog& log) : log_{log} {}

  void add(model::Period request);
  Traces finish();

 private:
  void end_requests(std::int64_t until);

  const model::RequestLog& log_;
  Traces traces_;
  std::priority_queue<std::int64_t, std::vector<std::int64_t>, std::greater<>> open_;
  std::int64_t last_end_ = INT64_MAX;
};

}  // namespace gcmeter::analysis::requests
