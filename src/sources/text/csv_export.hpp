#pragma once

#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "sources/text/record.hpp"

namespace gcmeter::sources {

/// Finds the lines of a log in a table whose columns are parted by commas, semicolons or tabs.
class CsvExport {
 public:
  static constexpr std::size_t head_size = 65536;
  /// Null unless the start of the file shows such a table.
  static std::unique_ptr<CsvExport> detect(std::string_view head, OnRecord on_record);

  struct Layout {
    char separator = ',';
    std::vector<std::string> names{};  ///< One for each column.
    std::size_t log_column = 0;
  };
  CsvExport(Layout layout, OnRecord on_record);
  CsvExport(const CsvExport&) = delete;
  CsvExport& operator=(const CsvExport&) = delete;
  ~CsvExport();

  /// It throws `InputError` for a row that is longer than a line may be.
  void read(std::string_view bytes);
  /// False if the table ends inside quotes.
  bool finish();

 private:
  class Rows;
  void on_row(std::vector<std::string>& cells, std::size_t count);

  Layout layout_;
  OnRecord on_record_;
  RecordFields fields_;
  std::unique_ptr<Rows> rows_;
};

}  // namespace gcmeter::sources
