#pragma once

#include <optional>
#include <span>

#include "model/events.hpp"
#include "sources/input/inputs.hpp"
#include "sources/polled/file_events.hpp"

/// Reads the files of `gcmeter record`. It throws `InputError`.
namespace gcmeter::sources::polled {

bool fits(std::string_view head);

/// What the start of a file says. The times count from 1970.
struct FileSummary {
  Jvm jvm{};
  std::int64_t origin_ns = 0;  ///< The very same in all files of one run.
  std::int64_t from_ns = 0;
  std::int64_t to_ns = 0;
};
/// Nothing for any other kind of file.
std::optional<FileSummary> summary_of(input::Stream& stream);

/// The files may come in any order. One that is given twice is read once.
std::vector<std::string> read_files(std::span<const input::Input> inputs, model::RunSinks& sinks, model::Names& names);

}  // namespace gcmeter::sources::polled
