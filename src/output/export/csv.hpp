#pragma once

#include <string>

#include "model/collection_row.hpp"

namespace gcmeter::output {

std::string csv_heading();
/// A line without its first cell, which is the number of the run.
std::string csv_line(const model::CollectionRow& row);

}  // namespace gcmeter::output
