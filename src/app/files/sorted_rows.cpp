#include "app/files/sorted_rows.hpp"

#include <variant>

#include "sources/sorter.hpp"

namespace gcmeter::app {

struct SortedRows::Files {
  sources::Sorter<std::monostate> unsorted;
  sources::RecordFile<std::monostate> sorted;
  sources::SortedParts runs;
};

SortedRows::SortedRows(ToLine to_line) : to_line_{to_line}, files_{std::make_shared<Files>()} {}

void SortedRows::add(int run, const model::CollectionRow& row) {
  files_->unsorted.add({run, row.order}, {}, to_line_(row));
}

void SortedRows::read(int run, const std::function<void(std::string_view)>& on_line) const {
  if (files_->runs.empty()) files_->runs = files_->unsorted.append_to(files_->sorted);
  std::monostate no_head;
  std::string_view line;
  for (auto reader = files_->sorted.read(files_->runs[run]); reader.next(no_head, line);) on_line(line);
}

}  // namespace gcmeter::app
