#pragma once

#include <optional>
#include <string>
#include <vector>

#include "sources/input/stream.hpp"
#include "sources/text/record.hpp"

namespace gcmeter::sources {

/// A table with the lines of a log in one column. Commas, semicolons or tabs part the columns.
struct CsvLayout {
  char separator = ',';
  std::vector<std::string> names{};  ///< One for each column.
  std::size_t log_column = 0;
};

/// Nothing unless the start of the stream shows such a table. It only peeks.
std::optional<CsvLayout> csv_layout_of(input::Stream& stream);

/// It throws `InputError` for a row that is longer than a line may be.
void read_csv_records(input::Stream& stream, const CsvLayout& layout, Record& record, const OnRecord& on_record);

}  // namespace gcmeter::sources
