#pragma once

#include <span>

#include "findings/finding_kind.hpp"

namespace gcmeter::runtimes::hotspot {

/// Gives a finding that suits any runtime HotSpot's own remedy and options.
struct Remedy {
  const findings::FindingKind* kind;
  void (*advise)(const findings::Case&, findings::Found&);
};

/// Those that change the size of the heap or of its generations, or when its cycles start.
std::span<const Remedy> remedies_for_the_heap();

}  // namespace gcmeter::runtimes::hotspot
