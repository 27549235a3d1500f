#pragma once

#include <span>
#include <string>
#include <vector>

#include "sources/input/inputs.hpp"
#include "sources/logs/syntax.hpp"

namespace gcmeter::sources::logs {

/// Reads logs of one syntax, whatever order their files and lines are in, and however many JVMs wrote them:
/// 1. `LogFiles` cuts the files into segments, each of lines that one JVM wrote in order.
/// 2. `group_by_jvm` finds the segments of each JVM.
/// 3. Those are merged by time, `SeenLines` drops the copies, and the syntax's parser gets the rest.
///
/// `stream_fields` are the fields of an export that name the JVM, or none for the known ones. Returns the names of the
/// files with no GC data.
std::vector<std::string> read_logs(const Syntax& syntax, std::span<const input::Input> inputs,
                                   std::span<const std::string> stream_fields, model::RunSinks& sinks,
                                   model::Names& names);

}  // namespace gcmeter::sources::logs
