#pragma once

#include <string_view>

#include "model/profile.hpp"

namespace gcmeter::sources::profile {

/// Brings a profile that an earlier release saved in `file` to the form of today. No other code knows of those forms.
/// What needs analysis, such as the verdict, is left unset, as in any run that has not been diagnosed yet.
void migrate(model::Profile& profile, std::string_view file);

}  // namespace gcmeter::sources::profile
