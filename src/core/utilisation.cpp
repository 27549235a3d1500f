#include "core/utilisation.hpp"

#include <algorithm>
#include <atomic>

namespace gcmeter::core {

void MinimumUtilisation::add_pause(std::int64_t start_ns, std::int64_t end_ns) {
  const std::uint64_t newest = ++std::atomic_ref{pauses_};
  Pause& added = recent_[newest % recent_.size()];
  std::atomic_ref{added.start}.store(start_ns, std::memory_order_relaxed);
  std::atomic_ref{added.end}.store(end_ns, std::memory_order_relaxed);
  std::atomic_ref{added.number}.store(newest, std::memory_order_release);

  std::array<std::int64_t, windows.size()> paused{};
  std::int64_t counted_from = end_ns;
  for (std::uint64_t number = newest; number > 0 && newest - number < recent_.size(); --number) {
    Pause& pause = recent_[number % recent_.size()];
    if (std::atomic_ref{pause.number}.load(std::memory_order_acquire) != number) continue;
    const std::int64_t start = std::atomic_ref{pause.start}.load(std::memory_order_relaxed);
    const std::int64_t end = std::min(std::atomic_ref{pause.end}.load(std::memory_order_relaxed), counted_from);
    if (end <= end_ns - windows.back()) break;
    for (std::size_t i = 0; i < windows.size(); ++i) {
      paused[i] += std::max<std::int64_t>(0, end - std::max(start, end_ns - windows[i]));
    }
    counted_from = std::min(counted_from, start);
  }
  for (std::size_t i = 0; i < windows.size(); ++i) most_paused_[i].raise_to(paused[i]);
}

std::vector<Utilisation> MinimumUtilisation::figures() const {
  std::vector<Utilisation> figures(windows.size());
  for (std::size_t i = 0; i < windows.size(); ++i) {
    figures[i] = {WallTime::from_ns(windows[i]),
                  1 - (static_cast<double>(most_paused_[i].get()) / static_cast<double>(windows[i]))};
  }
  return figures;
}

}  // namespace gcmeter::core
