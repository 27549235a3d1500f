#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "core/phase_ledger.hpp"
#include "gcmeter/phases.hpp"

namespace gcmeter::detail {

/// The declarations, with everything that follows from them worked out.
struct Layout {
  struct Phase {
    std::string name;
    std::optional<std::size_t> parent;
    Kind kind;
    bool aggregates;
    std::size_t level;  ///< How many ancestors are of the same kind.

    bool is_outermost_pause() const { return kind == Kind::pause && level == 0; }
  };
  /// One part of one phase.
  struct Row {
    std::size_t phase;
    std::string name;
  };

  explicit Layout(const Phases& declared);

  /// Its phases and parts are numbered as `phases` and `rows` are.
  core::PhaseLedger make_ledger(core::Access access) const;

  std::vector<std::string> collectors;
  std::vector<CollectorOptions> collector_options;
  std::vector<Phase> phases;
  std::vector<Row> rows;
  std::size_t parts;
  std::vector<std::uint32_t> places;  ///< As in `WorkerTable`. The rows' slots follow the phases'.
};

}  // namespace gcmeter::detail
