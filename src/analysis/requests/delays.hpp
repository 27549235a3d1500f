#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <span>

#include "model/requests.hpp"

namespace gcmeter::analysis::requests {

/// Takes requests in order of their starts, and tells for each the most that stops can have added to it.
class Delays {
 public:
  using OnDelay = std::function<void(model::Period request, std::int64_t delay)>;

  virtual ~Delays() = default;
  virtual void add(model::Period request) = 0;
  virtual void finish() {}
};

/// For exact time stamps. A stop goes on to disturb until as few requests are open as before it, so that the queue
/// which it leaves is its own. The stops must outlive the result, and so they must for the next.
std::unique_ptr<Delays> queue_delays(std::span<const model::Period> stops, Delays::OnDelay on_delay);

/// For requests that may have been anywhere from `early` before their stamps to `late` after them. The delay is that of
/// all the stops which they may have met, and may be longer than the request.
std::unique_ptr<Delays> possible_delays(std::span<const model::Period> stops, std::int64_t early, std::int64_t late,
                                        Delays::OnDelay on_delay);

}  // namespace gcmeter::analysis::requests
