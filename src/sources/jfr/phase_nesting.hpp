#pragma once

#include <functional>
#include <span>
#include <vector>

#include "model/events.hpp"
#include "sources/jfr/record.hpp"

namespace gcmeter::sources::jfr {

struct TreeVisitor {
  std::function<bool(const PhaseRecord& root)> wants_each_worker;
  std::function<void(const PhaseRecord& root, std::span<const model::PhaseRow>)> visit;
};

/// A JVM's phase events do not name their parents, so they are nested by collection and time. The visitor gets the rows
/// of each pause and outermost concurrent phase. Returns the events that lie in none, whose parent may be in the next
/// chunk.
std::vector<PhaseRecord> nest_phases(std::span<const PhaseRecord> phases, const TreeVisitor& visitor);

}  // namespace gcmeter::sources::jfr
