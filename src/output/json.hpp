#pragma once

#include <string>

#include "model/profile.hpp"

namespace gcmeter::output {

struct JsonStyle {
  bool one_line = false;
  bool with_arguments = false;  ///< Command lines may hold secrets, and are left out unless asked for.
};

/// The profile as schema/profile.schema.json describes it, in ASCII and ending in a newline.
std::string profile_json(const model::Profile& profile, JsonStyle style);

}  // namespace gcmeter::output
