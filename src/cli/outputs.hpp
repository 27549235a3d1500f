#pragma once

#include <optional>

#include "app/files/output_file.hpp"
#include "app/files/sorted_rows.hpp"
#include "cli/options.hpp"
#include "model/query.hpp"
#include "output/compare/documents.hpp"
#include "output/export/trace.hpp"

namespace gcmeter::cli {

/// The files that the user asked for. One that cannot be written does not cost the others.
class Outputs {
 public:
  enum class For : std::uint8_t { profile, documents };

  /// Opens each file, so make it before measuring. It throws `InputError` for a file that is one of the inputs, or
  /// that two options name.
  Outputs(For content, OutputOptions options, const std::vector<std::string>& inputs = {});

  /// What they need from logs and recordings. The trace is written as those are read.
  model::Query query(model::Query query = {});

  /// With `one_of_many`, profiles follow each other one a line.
  Result<void> write(const model::Profile& profile, bool one_of_many = false);
  /// It also prints the text, unless a file takes its place.
  Result<void> write(const output::Documents& documents);

 private:
  Result<void> write_csv(const model::Profile& profile, app::OutputFile& file) const;
  void keep_failure(const Result<void>& written);

  OutputOptions options_;
  std::optional<app::OutputFile> json_;
  std::optional<app::OutputFile> markdown_;
  std::optional<app::OutputFile> html_;
  std::optional<app::OutputFile> trace_;
  std::optional<app::OutputFile> csv_;
  std::optional<output::TraceWriter> tracer_;
  std::optional<app::SortedRows> rows_;
  Result<void> written_;  ///< The first failure, if there was one.
};

/// Writes to standard output.
Result<void> print(std::string_view text);

/// `done`, or `unusable` after a complaint.
int status_of(const Result<void>& result);

}  // namespace gcmeter::cli
