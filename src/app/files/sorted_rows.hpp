#pragma once

#include <functional>
#include <memory>
#include <string>

#include "model/collection_row.hpp"

namespace gcmeter::app {

/// Keeps rows as lines in a temporary file, until it is known which runs are distinct and in what order they come. It
/// throws `InputError`.
class SortedRows : public model::RowSink {
 public:
  using ToLine = std::string (*)(const model::CollectionRow&);

  explicit SortedRows(ToLine to_line);

  int begin_run() override { return ++last_run_; }
  void add(int run, const model::CollectionRow& row) override;
  void end_run(int /*run*/) override {}

  /// Gives the lines of one run in order. No row may be added afterwards.
  void read(int run, const std::function<void(std::string_view)>& on_line) const;

 private:
  struct Files;

  ToLine to_line_;
  int last_run_ = 0;
  std::shared_ptr<Files> files_;
};

}  // namespace gcmeter::app
