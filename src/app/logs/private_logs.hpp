#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "app/logs/followed_log.hpp"
#include "app/logs/log_place.hpp"
#include "app/logs/logging.hpp"
#include "model/observation.hpp"

namespace gcmeter::app {

/// The GC logs that gcmeter asks a command's JVMs to write, one for each.
class PrivateLogs {
 public:
  /// Adds options to the command or to the environment. Where there can be no log, it adds a warning or nothing.
  static std::optional<PrivateLogs> ask_for(std::vector<std::string>& command, Logging logging,
                                            const model::Query& query, std::vector<model::Warning>& warnings);

  /// For a JVM whose window began at `start`. It need not have been given the options.
  std::unique_ptr<FollowedLog> follow(const model::Identity& jvm, Instant start) const;
  struct Extent {
    bool is_whole_life = true;
    bool outlives_gcmeter = false;
  };
  /// Gives the JVM's run what its log says, and takes gcmeter's options out of its subject.
  void add_to(model::MeasuredRun& live, FollowedLog& log, Extent extent) const;
  void clean_up() const { place_.clean_up(); }

 private:
  void leave_our_options_out(model::Subject& subject) const;
  PrivateLogs(LogPlace place, model::Query query) : place_{std::move(place)}, query_{std::move(query)} {}
  void choose_options(const runtimes::hotspot::JavaCommand& given, bool light);
  /// Lets a JVM of another release start with these options, should the command pass them on.
  void suit_other_releases();
  void ask_children(bool light);

  LogPlace place_;
  model::Query query_;
  bool is_legacy_ = false;
  bool is_for_children_ = false;
  std::vector<std::string> options_;
  std::string injected_;  ///< What a profile calls them.
};

}  // namespace gcmeter::app
