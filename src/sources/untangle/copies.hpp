#pragma once

#include <functional>

#include "sources/untangle/tape.hpp"

namespace gcmeter::sources::untangle {

/// Passes on the lines that `feed` gives, without the copies that come from two outputs of one JVM, from files that
/// overlap, or from a shipper that sent them twice. A row that the JVM really wrote twice stays so.
void without_copies(const std::function<void(const OnLine&)>& feed, const OnLine& visit);

}  // namespace gcmeter::sources::untangle
