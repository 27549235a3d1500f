#pragma once

#include <optional>
#include <string>
#include <vector>

#include "model/events.hpp"
#include "sources/jfr/record.hpp"

namespace gcmeter::sources::jfr {

/// The events that hold for a whole run: its flags, its machine, and who asked for collections.
class JvmSettings {
 public:
  /// It ignores any other.
  void add(const Record& record);
  std::optional<std::int64_t> max_heap() const { return settings_.max_heap; }
  void finish(model::RunFacts& facts) const;

 private:
  void add_flag(const Record& record);

  model::Settings settings_;
  std::optional<std::vector<std::string>> options_;
  std::optional<std::int64_t> machine_cpus_;
  std::optional<std::int64_t> allowed_cpus_;
  bool code_cache_filled_ = false;
};

}  // namespace gcmeter::sources::jfr
