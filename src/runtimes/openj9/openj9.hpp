#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "runtimes/runtime.hpp"

namespace gcmeter::runtimes::openj9 {

/// It is known from its logs alone.
class OpenJ9 : public Runtime {
 public:
  std::string remedy_for_work(const findings::Case& c, const model::Stop::Pause& pause,
                              model::Work most) const override;
  std::string what_to_record(const model::Run& run, bool was_live, bool has_safepoints) const override;
};

/// From the value of -Xgcpolicy, or from the whole option.
std::optional<model::Collector> collector_named(std::string_view policy);

/// Whether an option is about the heap or the collector, and can hold no secret.
bool is_gc_option(std::string_view option);

}  // namespace gcmeter::runtimes::openj9
