#pragma once

#include <string_view>

/// The files in output/html/page, and dygraphs with its licence. cmake/Page.cmake defines them.
namespace gcmeter::output::assets {

extern const std::string_view styles;
extern const std::string_view common_script;
extern const std::string_view report_script;
extern const std::string_view comparison_script;
extern const std::string_view sheet_script;
extern const std::string_view dygraphs_script;

}  // namespace gcmeter::output::assets
