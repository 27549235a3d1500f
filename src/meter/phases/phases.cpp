#include "gcmeter/phases.hpp"

#include <algorithm>
#include <stdexcept>
#include <utility>

namespace gcmeter {
namespace {

void require(bool holds, const std::string& name, const char* otherwise) {
  if (!holds) throw std::invalid_argument{"gcmeter: \"" + name + "\" " + otherwise};
}

void require_name(const std::string& name, bool taken) {
  require(!name.empty() && name.size() <= 255, name, "is not a name of 1 to 255 bytes");
  require(!taken, name, "is declared twice");
}

}  // namespace

CollectorId Phases::add_collector(std::string name, CollectorOptions options) {
  require_name(name, std::ranges::count(collectors_, name) > 0);
  collector_options_.push_back(options);
  collectors_.push_back(std::move(name));
  return static_cast<CollectorId>(collectors_.size() - 1);
}

PhaseId Phases::add(PhaseOptions phase) {
  require_name(phase.name, std::ranges::any_of(phases_, [&](const PhaseOptions& other) {
                 return other.parent == phase.parent && other.name == phase.name;
               }));
  if (phase.parent) {
    const auto parent = static_cast<std::size_t>(*phase.parent);
    require(parent < phases_.size(), phase.name, "has a parent that is not declared");
    if (!phase.kind) phase.kind = phases_[parent].kind;
    require(phase.kind == Kind::pause || phases_[parent].kind == Kind::concurrent, phase.name,
            "cannot be concurrent inside a pause");
  }
  require(phase.kind.has_value(), phase.name, "needs a kind or a parent");
  for (const PartId part : phase.parts) {
    require(static_cast<std::size_t>(part) < parts_.size(), phase.name, "has a part that is not declared");
    require(std::ranges::count(phase.parts, part) == 1, phase.name, "has a part twice");
  }
  phases_.push_back(std::move(phase));
  return static_cast<PhaseId>(phases_.size() - 1);
}

PartId Phases::add_part(std::string name, PartOptions options) {
  require_name(name, std::ranges::count(parts_, name, &Part::name) > 0);
  parts_.push_back({std::move(name), options});
  return static_cast<PartId>(parts_.size() - 1);
}

}  // namespace gcmeter
