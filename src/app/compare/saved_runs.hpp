#pragma once

#include <filesystem>
#include <string>
#include <string_view>

#include "model/comparison.hpp"
#include "model/result.hpp"

namespace gcmeter::app {

/// The folder of `compare --save`. No file in it is replaced, and none is ever half written.
class SavedRuns {
 public:
  static Result<SavedRuns> claim(const std::string& folder);

  bool had_files() const { return had_files_; }
  /// `number` counts configurations from 1. The name of a run that failed ends in .failed.json.
  Result<void> add(std::size_t number, const model::Configuration& configuration, std::string_view document) const;

 private:
  std::filesystem::path folder_;
  bool had_files_ = false;
};

}  // namespace gcmeter::app
