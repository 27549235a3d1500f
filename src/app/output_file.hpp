#pragma once

#include <string>
#include <string_view>

#include "model/result.hpp"

namespace gcmeter::app {

/// A file that is claimed before a measurement and written after it, so that a bad path costs no run. What the file
/// held stays until the first write, and one that was created and never written is removed.
class OutputFile {
 public:
  /// "-" is standard output.
  static Result<OutputFile> claim(const std::string& path);

  OutputFile(OutputFile&& other) noexcept;
  OutputFile& operator=(OutputFile&&) = delete;
  ~OutputFile();

  Result<void> append(std::string_view text);

 private:
  OutputFile(std::string path, int descriptor, bool created);
  Result<void> begin();

  std::string path_;
  int descriptor_;
  bool created_;
  bool begun_ = false;
};

/// Writes all of `text`.
Result<void> write_text(int descriptor, std::string_view text);

/// Fills closed standard streams until the next exec, so that no file of ours is mistaken for one.
void reserve_standard_streams();

}  // namespace gcmeter::app
