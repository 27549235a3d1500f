#include "app/compare/saved_runs.hpp"

#include <unistd.h>

#include <algorithm>
#include <cctype>

#include "app/files/output_file.hpp"
#include "sources/file.hpp"

namespace gcmeter::app {

namespace fs = std::filesystem;

Result<SavedRuns> SavedRuns::claim(const std::string& folder) {
  std::error_code error;
  fs::create_directories(folder, error);
  if (error || ::access(folder.c_str(), W_OK) != 0)
    return failure("cannot save in {}: {}", folder, error ? error.message() : sources::last_error());
  SavedRuns saved;
  saved.folder_ = folder;
  saved.had_files_ = !fs::is_empty(folder, error);
  return saved;
}

Result<void> SavedRuns::add(std::size_t number, const model::Configuration& configuration,
                            std::string_view document) const {
  std::string stem = fmt::format("{:02}", number);
  if (!configuration.name.empty()) stem += '-' + configuration.name;
  for (const auto& [name, value] : configuration.parameters) stem += '-' + value;
  stem.resize(std::min<std::size_t>(stem.size(), 120));
  std::ranges::replace_if(stem, [](unsigned char c) { return std::isalnum(c) == 0 && c != '-' && c != '.'; }, '_');
  fs::path path;
  std::error_code error;
  for (std::size_t run = configuration.samples.size() + 1; path.empty() || fs::exists(path, error); ++run)
    path = folder_ / fmt::format("{}-run{:02}{}.json", stem, run, configuration.failure ? ".failed" : "");

  return OutputFile::claim(path).and_then([&](OutputFile file) { return file.write(document); });
}

}  // namespace gcmeter::app
