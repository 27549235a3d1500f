#pragma once

#include "app/fleet/discovery.hpp"
#include "cli/commands.hpp"

namespace gcmeter::cli {

/// What `record` and `serve` have in common.
inline app::Discovery::Wishes wishes_of(const RecordOptions& options) {
  app::Discovery::Wishes wishes{.names = options.names, .pids = options.pids};
  if (options.folder) wishes.recording = {*options.folder, options.keep, options.max_bytes, complain};
  return wishes;
}

}  // namespace gcmeter::cli
