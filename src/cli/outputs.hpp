#pragma once

#include <optional>

#include "app/output_file.hpp"
#include "cli/options.hpp"
#include "model/profile.hpp"

namespace gcmeter::cli {

/// The files that the user asked for.
class Outputs {
 public:
  /// Call it before measuring. It refuses to overwrite one of the inputs.
  static Result<Outputs> claim(const OutputOptions& options, const std::vector<std::string>& inputs = {});

  /// Whether one of them takes the place of the text.
  bool use_standard_output() const { return options_.json == "-"; }

  /// With `one_of_many`, profiles follow each other one a line.
  Result<void> write(const model::Profile& profile, bool one_of_many = false);

 private:
  explicit Outputs(OutputOptions options) : options_{std::move(options)} {}

  OutputOptions options_;
  std::optional<app::OutputFile> json_;
};

/// Writes to standard output.
Result<void> print(std::string_view text);

/// `done`, or `unusable` after a complaint.
int status_of(const Result<void>& result);

}  // namespace gcmeter::cli
