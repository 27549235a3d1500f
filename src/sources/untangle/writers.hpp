#pragma once

#include <cstdint>
#include <utility>
#include <vector>

#include "sources/untangle/tape.hpp"

/// Parts a stream among the JVMs that wrote it, where no label does. Each returns nothing if it finds fewer than two.
namespace gcmeter::sources::untangle {

/// By a number in the decorators or by words before them, if those behave like the name of a process. Each part comes
/// with its hint.
std::vector<std::pair<std::uint32_t, TapePtr>> split_by_hint(Tape& tape);

/// By the date less the uptime.
std::vector<TapePtr> split_by_start(Tape& tape);

}  // namespace gcmeter::sources::untangle
