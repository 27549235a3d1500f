#include "cli/outputs.hpp"

#include <unistd.h>

#include <filesystem>

#include "cli/commands.hpp"
#include "output/json.hpp"

namespace gcmeter::cli {

Result<Outputs> Outputs::claim(const OutputOptions& options, const std::vector<std::string>& inputs) {
  Outputs outputs{options};
  if (options.json) {
    for (const std::string& input : inputs) {
      std::error_code ignored;
      if (std::filesystem::equivalent(input, *options.json, ignored))
        return failure("--json would overwrite the input {}", input);
    }
    auto file = app::OutputFile::claim(*options.json);
    if (!file) return tl::unexpected{file.error()};
    outputs.json_.emplace(std::move(*file));
  }
  return outputs;
}

Result<void> Outputs::write(const model::Profile& profile, bool one_of_many) {
  if (!json_) return {};
  return json_->append(
      output::profile_json(profile, {.one_line = one_of_many, .with_arguments = options_.with_arguments}));
}

Result<void> print(std::string_view text) {
  return app::write_text(STDOUT_FILENO, text).map_error([](const std::string& why) {
    return "cannot write standard output: " + why;
  });
}

int status_of(const Result<void>& result) {
  if (result) return done;
  complain(result.error());
  return unusable;
}

}  // namespace gcmeter::cli
