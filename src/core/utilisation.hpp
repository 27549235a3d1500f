#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "core/tally.hpp"
#include "gcmeter/figures.hpp"

namespace gcmeter::core {

/// Minimum mutator utilisation. The worst window of any length ends where a pause does, so those are the ones tried.
/// Any threads may add at once. It is exact up to 1,024 pauses in 100 ms, and looks no further back than that many.
class MinimumUtilisation {
 public:
  /// Pauses come in order of their ends, on any one clock. Where they overlap, the time counts once.
  void add_pause(std::int64_t start_ns, std::int64_t end_ns);

  /// For 2, 5, 10, 20, 50 and 100 ms.
  std::vector<Utilisation> figures() const;

 private:
  static constexpr std::array<std::int64_t, 6> windows{2'000'000,  5'000'000,  10'000'000,
                                                       20'000'000, 50'000'000, 100'000'000};
  struct Pause {
    std::uint64_t number;  ///< From 1. It tells a pause from an older one that is not yet overwritten.
    std::int64_t start;
    std::int64_t end;
  };

  // These two are touched only through `atomic_ref`, which lets the object be copied while no thread is adding.
  std::array<Pause, 1024> recent_{};
  std::uint64_t pauses_ = 0;
  std::array<Tally, windows.size()> most_paused_{};
};

}  // namespace gcmeter::core
