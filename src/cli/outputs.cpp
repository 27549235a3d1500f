#include "cli/outputs.hpp"

#include <unistd.h>

#include <filesystem>

#include "cli/commands.hpp"
#include "output/export/csv.hpp"
#include "output/export/json.hpp"
#include "output/html/html.hpp"

namespace gcmeter::cli {
namespace {

/// An option's file, where the user gave one.
struct NamedOutput {
  std::string_view option;
  const std::optional<std::string>& path;
  std::optional<app::OutputFile>& file;
  bool is_profile = false;
};

bool is_same_file(const std::string& a, const std::string& b) {
  namespace fs = std::filesystem;
  std::error_code ignored;
  if (fs::exists(a, ignored)) return fs::equivalent(a, b, ignored) && fs::is_regular_file(a, ignored);
  return fs::weakly_canonical(fs::absolute(a, ignored), ignored) ==
         fs::weakly_canonical(fs::absolute(b, ignored), ignored);
}

}  // namespace

Outputs::Outputs(For content, OutputOptions options, const std::vector<std::string>& inputs)
    : options_{std::move(options)} {
  const std::initializer_list<NamedOutput> outputs{{"--json", options_.json, json_, content == For::profile},
                                                   {"--markdown", options_.markdown, markdown_},
                                                   {"--html", options_.html, html_},
                                                   {"--trace", options_.trace, trace_},
                                                   {"--csv", options_.csv, csv_}};
  for (const NamedOutput& output : outputs) {
    if (!output.path) continue;
    const std::string& path = *output.path;
    for (const std::string& input : inputs) {
      if (path != "-" && !input.empty() && is_same_file(input == "-" ? "/dev/stdin" : input, path))
        throw InputError{"{} would overwrite the input {}", output.option, input};
    }
    for (const NamedOutput& other : outputs) {
      if (other.file && other.path && (is_same_file(*other.path, path) || (path == "-" && other.path == path)))
        throw InputError{"{} and {} cannot both write to {}", other.option, output.option, path};
    }
    output.file = or_throw(app::OutputFile::claim(path, output.is_profile));
  }
}

model::Query Outputs::query(model::Query query) {
  query.each_worker = json_ || html_ || trace_;
  if (html_) query.timeline_points = model::points_in_a_page;
  if (trace_) query.tracer = &tracer_.emplace([&file = *trace_](std::string_view text) { file.append(text); });
  if (csv_) query.rows = &rows_.emplace(output::csv_line);
  return query;
}

Result<void> Outputs::write_csv(const model::Profile& profile, app::OutputFile& file) const {
  constexpr std::size_t part_size = 65536;
  std::string text = output::csv_heading();
  try {
    for (std::size_t i = 0; i < profile.runs.size(); ++i) {
      const model::Run& run = profile.runs[i];
      if (!rows_ || !run.rows || run.may_repeat) continue;
      rows_->read(*run.rows, [&, number = std::to_string(i + 1)](std::string_view line) {
        if (text.append(number).append(line).size() >= part_size) file.append(std::exchange(text, {}));
      });
    }
  } catch (const InputError& error) {
    return tl::unexpected<std::string>{error.what()};
  }
  return file.publish(text);
}

void Outputs::keep_failure(const Result<void>& written) {
  if (written_) written_ = written;
}

Result<void> Outputs::write(const model::Profile& profile, bool one_of_many) {
  if (tracer_) tracer_->finish(profile);
  if (trace_) keep_failure(trace_->publish());
  if (json_) {
    output::write_profile(profile, {.one_line = one_of_many, .with_arguments = options_.with_arguments},
                          [&file = *json_](std::string_view part) { file.append(part); });
    keep_failure(json_->publish());
  }
  if (html_) keep_failure(html_->publish(output::profile_html(profile, options_.with_arguments)));
  if (csv_) keep_failure(write_csv(profile, *csv_));
  return written_;
}

Result<void> Outputs::write(const output::Documents& documents) {
  if (json_) keep_failure(json_->publish(documents.json));
  if (markdown_) keep_failure(markdown_->publish(documents.markdown));
  if (html_) keep_failure(html_->publish(documents.html));
  if (!options_.use_standard_output()) keep_failure(print(documents.text));
  return written_;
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
