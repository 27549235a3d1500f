#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <optional>
#include <string>
#include <vector>

#include "core/distribution.hpp"
#include "core/time.hpp"

namespace gcmeter::core {

/// What the workers did in one part of one phase in one cycle.
struct WorkerRound {
  std::int64_t workers = 0;
  std::int64_t sum_ns = 0;
  std::int64_t min_ns = std::numeric_limits<std::int64_t>::max();
  std::int64_t max_ns = 0;
  std::int64_t items = 0;

  void add(WorkerFigures worker) {
    ++workers;
    sum_ns = (WallTime::from_ns(sum_ns) + worker.time).ns();
    min_ns = std::min(min_ns, worker.time.ns());
    max_ns = std::max(max_ns, worker.time.ns());
    __builtin_add_overflow(items, worker.items, &items);
  }
};

/// How a row of workers relates to the sum over a phase's workers.
enum class PartRole : std::uint8_t {
  part,
  detail,  ///< Its time is also in another row.
  total,   ///< It is the sum, as the runtime gave it.
};

/// Statistics of a tree of phases and their workers' parts. Phases and parts are each numbered from 0 as they are
/// added. Under shared access, all adding must precede all recording.
class PhaseLedger {
 public:
  explicit PhaseLedger(Access access) : access_{access} {}

  std::size_t add_phase(std::string name, std::optional<std::size_t> parent, Kind kind);
  std::size_t add_part(std::string name, std::size_t phase, PartRole role = PartRole::part);

  void record_phase(std::size_t phase, WallTime net, std::optional<WallTime> gross);
  /// A round without workers adds no sample.
  void record_part(std::size_t part, const WorkerRound& round);

  using EachWorker = std::vector<std::optional<WorkerFigures>>;
  /// In tree order, without the branches that never ran. `workers`, if given, fills each part's list of workers.
  std::vector<PhaseFigures> figures(const std::vector<EachWorker>& workers = {}) const;

 private:
  struct Phase {
    std::string name;
    Kind kind;
    Distribution net;
    Tally gross_ns{};
    Tally without_gross{};
    std::vector<std::size_t> children{};
    std::vector<std::size_t> parts{};
  };
  struct Part {
    std::string name;
    PartRole role;
    Distribution sum;
    Tally min_ns{};
    Tally mean_ns{};
    Tally max_ns{};
    Tally items{};
  };

  void append(std::size_t index, std::size_t depth, const std::vector<EachWorker>& workers,
              std::vector<PhaseFigures>& list) const;
  std::optional<WallTime> left_by_children(const Phase& phase) const;
  static std::optional<PartFigures> figures_of(const Part& part);

  Access access_;
  std::vector<Phase> phases_;
  std::vector<Part> parts_;
  std::vector<std::size_t> roots_;
};

}  // namespace gcmeter::core
