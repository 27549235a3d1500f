#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <string>
#include <utility>
#include <vector>

#include "model/collection_row.hpp"

namespace gcmeter::sources::input {
class Spool;
}

namespace gcmeter::app {

/// Keeps rows as lines in a temporary file, in sorted batches, until it is known which runs are distinct and in what
/// order they come. It throws `InputError`.
class SortedRows : public model::RowSink {
 public:
  using ToLine = std::string (*)(const model::CollectionRow&);

  explicit SortedRows(ToLine to_line);

  int begin_run() override { return ++last_run_; }
  void add(int run, const model::CollectionRow& row) override;
  void end_run(int run) override;

  /// Gives the lines of one run in order.
  void read(int run, const std::function<void(std::string_view)>& on_line) const;

 private:
  struct Batch {
    std::uint64_t offset;
    std::uint64_t end;
  };

  ToLine to_line_;
  int last_run_ = 0;
  std::shared_ptr<sources::input::Spool> spool_;
  std::map<int, std::vector<std::pair<std::int64_t, std::string>>> unsorted_;
  std::map<int, std::vector<Batch>> batches_;
};

}  // namespace gcmeter::app
