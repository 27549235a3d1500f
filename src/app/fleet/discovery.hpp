#pragma once

#include <memory>
#include <string>
#include <vector>

#include "model/host.hpp"
#include "model/result.hpp"

namespace gcmeter::app {

/// Finds and reads every JVM and library host that this user may see. It works only when asked to refresh.
class Discovery {
 public:
  /// With globs, only processes whose names match one of them are measured.
  static Result<std::unique_ptr<Discovery>> open(std::vector<std::string> name_globs);
  virtual ~Discovery() = default;

  virtual model::Host refresh() = 0;
  /// The same, with what each process used since the last call.
  virtual std::vector<model::Load> refresh_loads(model::Host& host) = 0;
};

}  // namespace gcmeter::app
