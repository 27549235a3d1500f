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

/// An option's file, where the user gave one.
struct NamedOutput {
  std::string_view option;
  const std::optional<std::string>& path;
  std::optional<app::OutputFile>& file;
  bool is_profile = false;
};

/// Opens each file. It refuses to overwrite one of the inputs, or to give two options the same file.
Result<void> claim_files(std::initializer_list<NamedOutput> outputs, const std::vector<std::string>& inputs);

/// The files that the user asked for.
class Outputs {
 public:
  /// Call it before measuring.
  static Result<std::unique_ptr<Outputs>> claim(const OutputOptions& options,
                                                const std::vector<std::string>& inputs = {});

  explicit Outputs(OutputOptions options) : options_{std::move(options)} {}

  /// What they need from logs and recordings. The trace is written as those are read.
  model::Query query(model::Window window = {});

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

/// The files of a command that reaches a verdict.
class SheetOutputs {
 public:
  static Result<SheetOutputs> claim(const SheetFiles& files, const std::vector<std::string>& inputs = {});
  /// It prints the text, unless a file takes its place. A file that fails does not cost the others.
  Result<void> write(const output::Sheet& sheet, std::string_view json, std::string_view text);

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
