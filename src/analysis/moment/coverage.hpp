#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "model/note.hpp"

namespace gcmeter::analysis {

/// In nanoseconds since 1970.
struct Period {
  std::int64_t from = 0;
  std::int64_t to = 0;
};

/// When the recorder was watching, by its files. That one JVM has a file for a time does not show that all have.
struct Coverage {
  struct Jvm {
    std::string name{};
    std::vector<Period> running{};  ///< As far as its files show.
    std::vector<Period> recorded{};
  };

  /// How much of the period any JVM has a file for, in nanoseconds.
  std::int64_t time_recorded(Period asked) const;

  std::map<std::int64_t, Jvm> jvms{};  ///< By pid.
  std::vector<Period> held_up{};       ///< The recorder did not get to run.
  std::vector<Period> unwritten{};     ///< It could not write the events of some JVM.
};

/// Why the stops that were recorded in the period may not be all that the JVMs with files had, or be out of place.
std::vector<model::Warning> doubts_about(const Coverage& coverage, Period asked);

/// The same, and whatever else keeps the record from clearing GC for that period on the whole host. It is empty if
/// nothing does.
std::vector<model::Warning> what_is_lacking(const Coverage& coverage, Period asked);

}  // namespace gcmeter::analysis
