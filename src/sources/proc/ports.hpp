#pragma once

#include <set>

namespace gcmeter::sources::proc {

/// The TCP ports on which any process listens, in gcmeter's network namespace. It connects to none.
std::set<int> listening_ports();

}  // namespace gcmeter::sources::proc
