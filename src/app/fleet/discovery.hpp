#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "app/watch/schedule.hpp"
#include "model/host.hpp"

namespace gcmeter::app {

struct DiscoveryOptions {
  std::vector<std::string> names{};  ///< Globs. With any, only processes so named are measured.
  std::vector<int> pids{};           ///< The same.
  bool reads_memory = false;
  bool diagnoses = true;
  std::optional<std::string> folder{};  ///< To record in, within the next two limits.
  std::optional<std::chrono::nanoseconds> keep{};
  std::optional<std::int64_t> max_bytes{};
};

/// Finds and reads every JVM and library host that this user may see. It works only when it is called.
class Discovery {
 public:
  /// It throws `InputError`. `on_failure` is told when recording begins to fail.
  static std::unique_ptr<Discovery> open(const DiscoveryOptions& options,
                                         const std::function<void(const std::string&)>& on_failure);
  virtual ~Discovery() = default;

  /// Looks for stops, and does what the recording needs. Returns when to call again.
  virtual Instant poll() = 0;
  /// Brings the recording up to now, before the end.
  virtual void finish() = 0;
  /// Whether pids were given, and all those processes have ended.
  virtual bool is_done() const = 0;

  virtual model::Host refresh() = 0;
  /// The same, with what each process used since the last call.
  virtual std::vector<model::Load> refresh_loads(model::Host& host) = 0;
};

}  // namespace gcmeter::app
