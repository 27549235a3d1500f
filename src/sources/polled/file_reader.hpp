#pragma once

#include <optional>
#include <span>

#include "model/events.hpp"
#include "sources/input/inputs.hpp"
#include "sources/polled/file_events.hpp"

/// Reads the files of `gcmeter record`. It throws `InputError`.
namespace gcmeter::sources::polled {

bool fits(std::string_view head);
/// Whether it is a name that the recorder gives, such as gcmeter-20260131T031200Z-4711-1.jfr.
bool is_recorders_name(std::string_view name);

/// What the start of a file says. The times count from 1970.
struct FileSummary {
  Jvm jvm{};
  std::int64_t origin_ns = 0;  ///< The very same in all files of one run.
  std::int64_t from_ns = 0;
  std::int64_t to_ns = INT64_MAX;
  bool is_cut = false;  ///< It does not even say which JVM it is of, and may not say when.
};
/// Nothing for any other kind of file.
std::optional<FileSummary> summary_of(const input::Input& file);

/// A time in which the recorder may have missed something, though a file covers it. The times count from 1970.
struct Lapse {
  std::int64_t from_ns = 0;
  std::int64_t to_ns = 0;
  bool was_held_up = false;  ///< Otherwise it could not write.
};
std::vector<Lapse> lapses_in(input::Stream& stream);

/// The files may come in any order. One that is given twice is read once.
std::vector<std::string> read_files(std::span<const input::Input> inputs, model::RunSinks& sinks, model::Names& names);

}  // namespace gcmeter::sources::polled
