#pragma once

#include <memory>
#include <optional>

#include "app/files/output_file.hpp"
#include "app/files/sorted_rows.hpp"
#include "cli/options.hpp"
#include "model/query.hpp"
#include "output/compare/sheet.hpp"
#include "output/export/trace.hpp"

namespace gcmeter::cli {

/// The files that the user asked for.
class Outputs {
 public:
  /// Call it before measuring.
  static Result<std::unique_ptr<Outputs>> claim(const OutputOptions& options,
                                                const std::vector<std::string>& inputs = {});

  explicit Outputs(OutputOptions options) : options_{std::move(options)} {}

  /// What they need from logs and recordings. The trace is written as those are read.
  model::Query query(model::Query query = {});

  /// With `one_of_many`, profiles follow each other one a line.
  Result<void> write(const model::Profile& profile, bool one_of_many = false);

 private:
  Result<void> write_csv(const model::Profile& profile, app::OutputFile& file) const;

  OutputOptions options_;
  std::optional<app::OutputFile> json_;
  std::optional<app::OutputFile> html_;
  std::optional<app::OutputFile> trace_;
  std::optional<output::TraceWriter> tracer_;
  Result<void> traced_;
  std::optional<app::OutputFile> csv_;
  std::optional<app::SortedRows> rows_;
};

/// A verdict in each of its forms.
struct Documents {
  std::string text;
  std::string json;
  std::string markdown;
  std::string html;
};

Documents documents_of(const output::Sheet& sheet, std::string json);

/// The files of a command that reaches a verdict.
class SheetOutputs {
 public:
  static Result<SheetOutputs> claim(const SheetFiles& files, const std::vector<std::string>& inputs = {});
  /// It prints the text, unless a file takes its place. A file that fails does not cost the others.
  Result<void> write(const Documents& documents);
  bool prints_text() const { return prints_text_; }

 private:
  std::optional<app::OutputFile> json_;
  std::optional<app::OutputFile> markdown_;
  std::optional<app::OutputFile> html_;
  bool prints_text_ = true;
};

/// Writes to standard output.
Result<void> print(std::string_view text);

/// `done`, or `unusable` after a complaint.
int status_of(const Result<void>& result);

}  // namespace gcmeter::cli
