#pragma once

#include <functional>
#include <span>

#include "sources/text/lines.hpp"

namespace gcmeter::sources {

/// Whether the start of the stream shows a table or JSON, which `Lines` alone cannot read. It only peeks.
bool is_export(input::Stream& stream);

/// Gives each line of a log that is not empty, out of whatever it was shipped in. `stream_fields` are the fields that
/// name the JVM, or none for the known ones. It throws `InputError`.
void for_each_line(input::Stream& stream, std::span<const std::string> stream_fields,
                   const std::function<void(const TextLine&)>& on_line);

}  // namespace gcmeter::sources
