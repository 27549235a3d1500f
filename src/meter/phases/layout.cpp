#include "meter/phases/layout.hpp"

#include <algorithm>

namespace gcmeter::detail {

Layout::Layout(const Phases& declared)
    : collectors{declared.collectors_}, parts{declared.parts_.size()}, places(declared.phases_.size() * parts) {
  if (collectors.empty()) collectors.emplace_back("GC");
  collector_options = declared.collector_options_;
  collector_options.resize(collectors.size());
  for (const PhaseOptions& options : declared.phases_) {
    Phase phase{options.name, std::nullopt, options.kind.value_or(Kind::concurrent), options.aggregates, 0};
    if (options.parent) {
      const Phase& parent = phases.at(phase.parent.emplace(static_cast<std::size_t>(*options.parent)));
      phase.aggregates |= parent.aggregates;
      if (parent.kind == phase.kind) phase.level = parent.level + 1;
    }

    std::vector<PartId> ids = options.parts;
    if (!ids.empty() && std::ranges::count(ids, termination_part) == 0) ids.push_back(termination_part);
    for (const PartId id : ids) {
      const Phases::Part& part = declared.parts_.at(static_cast<std::size_t>(id));
      rows.push_back({phases.size(), part.name});
      places[(phases.size() * parts) + static_cast<std::size_t>(id)] =
          static_cast<std::uint32_t>(2 * (declared.phases_.size() + rows.size() - 1)) +
          (part.options.cumulative || phase.aggregates ? 1 : 0);
    }
    phases.push_back(std::move(phase));
  }
}

core::PhaseLedger Layout::make_ledger(core::Access access) const {
  core::PhaseLedger ledger{access};
  for (const Phase& phase : phases) ledger.add_phase(phase.name, phase.parent, phase.kind);
  for (const Row& row : rows) ledger.add_part(row.name, row.phase);
  return ledger;
}

}  // namespace gcmeter::detail
