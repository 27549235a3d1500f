#pragma once

#include <string>

/// What is generated from the model's lists of fields.
namespace gcmeter::describe {

std::string profile_schema();
/// TypeScript declarations, against which the page's scripts are checked.
std::string page_types();

}  // namespace gcmeter::describe
