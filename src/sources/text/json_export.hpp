#pragma once

#include <streambuf>
#include <string_view>

#include "sources/text/record.hpp"

namespace gcmeter::sources {

/// Finds the records in one JSON value of any shape, as it streams by. A record is the value itself, or an object or
/// list inside a list. Returns false if the value is broken, having read no further than the fault.
bool read_json_records(std::streambuf& bytes, Record& record, const OnRecord& on_record);

/// Adds the members of a JSON object to the record as fields, if the text is one.
void add_json_fields(std::string_view text, Record& record);

}  // namespace gcmeter::sources
