#pragma once

#include "model/profile.hpp"

namespace gcmeter::model {

inline constexpr int schema_version = 1;

/// A profile as its JSON lays it out, with the sums at the top level.
struct ProfileDocument : Run {
  int schema = 0;
  std::optional<Parameters> parameters{};
  std::optional<SavedBy> saved_by{};
  std::optional<int> exit_status{};
  std::optional<CpuTime> command_cpu{};
  std::optional<std::string> failure{};
  std::vector<Run> runs{};

  static void fields(auto& field) {
    // It comes first, since a file is known by its start.
    field(&ProfileDocument::schema, {"schema"});
    field(&ProfileDocument::parameters,
          {"parameters", Presence::if_set, "The values of -L, in a profile that `compare` saved."});
    field(&ProfileDocument::saved_by,
          {"saved_by", Presence::if_set,
           "The call of `compare` that saved the profile, and the number of its configuration."});
    figures(field);
    field(&ProfileDocument::exit_status, {"exit_status", "Of the command of `run`: 128+N after signal N."});
    field(&ProfileDocument::command_cpu,
          {"command_cpu_ns", "CPU time of the whole command of `run`, with its launchers and other programs."});
    field(&ProfileDocument::failure, {"failure", Presence::if_set, "Why `compare` did not count the run."});
    field(&ProfileDocument::runs,
          {"runs", "One for each process lifetime, in order of start. The top level adds them up."});
  }
};

}  // namespace gcmeter::model
