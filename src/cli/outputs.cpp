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

/// Opens each file. It refuses to overwrite one of the inputs, or to give two options the same file.
Result<void> claim_files(std::initializer_list<NamedOutput> outputs, const std::vector<std::string>& inputs) {
  const auto is_same_file = [](const std::string& a, const std::string& b) {
    std::error_code ignored;
    if (!std::filesystem::exists(a, ignored))
      return std::filesystem::weakly_canonical(std::filesystem::absolute(a, ignored), ignored) ==
             std::filesystem::weakly_canonical(std::filesystem::absolute(b, ignored), ignored);
    return std::filesystem::equivalent(a, b, ignored) && std::filesystem::is_regular_file(a, ignored);
  };
  for (const NamedOutput& output : outputs) {
    if (!output.path) continue;
    const std::string& path = *output.path;
    for (const std::string& input : inputs) {
      if (path != "-" && !input.empty() && is_same_file(input == "-" ? "/dev/stdin" : input, path))
        return failure("{} would overwrite the input {}", output.option, input);
    }
    for (const NamedOutput& other : outputs) {
      if (other.file && other.path && (is_same_file(*other.path, path) || (path == "-" && other.path == path)))
        return failure("{} and {} cannot both write to {}", other.option, output.option, path);
    }
    auto file = app::OutputFile::claim(path, output.is_profile);
    if (!file) return tl::unexpected{file.error()};
    output.file.emplace(std::move(*file));
  }
  return {};
}

}  // namespace

Result<std::unique_ptr<Outputs>> Outputs::claim(const OutputOptions& options, const std::vector<std::string>& inputs) {
  auto outputs = std::make_unique<Outputs>(options);
  return claim_files({{"--json", options.json, outputs->json_, true},
                      {"--html", options.html, outputs->html_},
                      {"--trace", options.trace, outputs->trace_},
                      {"--csv", options.csv, outputs->csv_}},
                     inputs)
      .map([&] { return std::move(outputs); });
}

model::Query Outputs::query(model::Query query) {
  query.each_worker = json_ || html_ || trace_;
  if (html_) query.timeline_points = model::points_in_a_page;
  if (trace_) {
    query.tracer = &tracer_.emplace([this, &file = *trace_](std::string_view text) {
      if (traced_) traced_ = file.append(text);
    });
  }
  if (csv_) query.rows = &rows_.emplace(output::csv_line);
  return query;
}

Result<void> Outputs::write_csv(const model::Profile& profile, app::OutputFile& file) const {
  constexpr std::size_t part_size = 65536;
  std::string text = output::csv_heading();
  Result<void> written;
  try {
    for (std::size_t i = 0; i < profile.runs.size(); ++i) {
      const model::Run& run = profile.runs[i];
      if (!rows_ || !run.rows || run.may_repeat) continue;
      rows_->read(*run.rows, [&, number = std::to_string(i + 1)](std::string_view line) {
        if (text.append(number).append(line).size() < part_size) return;
        if (written) written = file.append(text);
        text.clear();
      });
    }
  } catch (const InputError& error) {
    return tl::unexpected<std::string>{error.what()};
  }
  return written ? file.write(text) : written;
}

Result<void> Outputs::write(const model::Profile& profile, bool one_of_many) {
  // A file that fails does not cost the others.
  if (tracer_) tracer_->finish(profile);
  Result<void> result = traced_ && trace_ ? trace_->publish() : traced_;
  const auto keep = [&result](const Result<void>& written) {
    if (result) result = written;
  };
  if (json_) {
    Result<void> written;
    output::write_profile(profile, {.one_line = one_of_many, .with_arguments = options_.with_arguments},
                          [&](std::string_view part) {
                            if (written) written = json_->append(part);
                          });
    keep(written ? json_->publish() : written);
  }
  if (html_) keep(html_->write(output::profile_html(profile, options_.with_arguments)));
  if (csv_) keep(write_csv(profile, *csv_));
  return result;
}

Result<SheetOutputs> SheetOutputs::claim(const SheetFiles& files, const std::vector<std::string>& inputs) {
  SheetOutputs outputs;
  outputs.prints_text_ = files.json != "-" && files.markdown != "-" && files.html != "-";
  return claim_files({{"--json", files.json, outputs.json_},
                      {"--markdown", files.markdown, outputs.markdown_},
                      {"--html", files.html, outputs.html_}},
                     inputs)
      .map([&] { return std::move(outputs); });
}

Result<void> SheetOutputs::write(const Documents& documents) {
  Result<void> result;
  const auto keep = [&result](const Result<void>& written) {
    if (result) result = written;
  };
  if (json_) keep(json_->write(documents.json));
  if (markdown_) keep(markdown_->write(documents.markdown));
  if (html_) keep(html_->write(documents.html));
  if (prints_text_) keep(print(documents.text));
  return result;
}

Documents documents_of(const output::Sheet& sheet, std::string json) {
  return {output::sheet_text(sheet), std::move(json), output::sheet_markdown(sheet), output::sheet_html(sheet)};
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
