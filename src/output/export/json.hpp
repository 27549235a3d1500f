#pragma once

#include <functional>
#include <string>
#include <string_view>

#include "model/profile.hpp"

namespace gcmeter::output {

struct JsonStyle {
  bool one_line = false;
  bool with_arguments = false;  ///< Command lines may hold secrets, and are left out unless asked for.
  std::size_t timeline_points = model::points_in_a_profile;  ///< For each series. Runs share them.
};

/// The profile as schema/profile.schema.json describes it, in ASCII and ending in a newline.
std::string profile_json(const model::Profile& profile, JsonStyle style);

/// The same, in parts.
using TextSink = std::function<void(std::string_view)>;
void write_profile(const model::Profile& profile, JsonStyle style, const TextSink& sink);

/// As a profile has them.
std::string contents_json(const model::HeapContents& contents);

/// A JSON string in ASCII, with its quotes.
std::string json_string(std::string_view text);

}  // namespace gcmeter::output
