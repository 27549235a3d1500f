#pragma once

#include <string_view>

#include "findings/finding_kind.hpp"

namespace gcmeter::runtimes::native {

using findings::Case;
using findings::FindingKind;
using findings::Found;

extern const FindingKind long_lived_objects;

inline bool is_cpython(const model::Run& run) {
  return run.subject.host_name == "cpython";
}

/// It has no heap to size. Its collections follow counts of objects.
inline constexpr std::string_view fewer_python_collections =
    "Collections follow the number of containers that are made. A higher first threshold in gc.set_threshold() makes "
    "them rarer, and keeps cycles of garbage for longer.";
inline constexpr std::string_view shorter_python_collections =
    "The time follows the number of containers that are alive. gc.freeze() leaves those that exist out of later "
    "collections.";

}  // namespace gcmeter::runtimes::native
