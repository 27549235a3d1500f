#pragma once

#include <initializer_list>
#include <string>
#include <string_view>

#include "model/profile.hpp"

namespace gcmeter::output {

/// One file that opens offline: the profile, and the script that draws it.
std::string profile_html(const model::Profile& profile, bool with_arguments);

/// A page with the shared styles. Its scripts find the JSON in the element `data`.
std::string page(std::string_view title, std::string_view json, std::initializer_list<std::string_view> scripts);

}  // namespace gcmeter::output
