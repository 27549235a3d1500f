#pragma once

#include <memory>
#include <string>
#include <string_view>

#include "model/result.hpp"

namespace gcmeter::sources {
class File;
}

namespace gcmeter::app {

/// A file that is claimed before a measurement and written after it, so that a bad path costs no run. A regular file
/// is replaced in one step, so it has either its old content or all of the new. One that holds GC input never is.
class OutputFile {
 public:
  /// "-" is standard output. Only a profile may replace a profile.
  static Result<OutputFile> claim(const std::string& path, bool is_profile = false);

  /// After a failure it adds nothing more, and `publish` reports that failure.
  void append(std::string_view text);
  /// Appends `rest`, and puts all that was appended in the file's place. From then on each `append` adds all its text
  /// to that file, or none.
  Result<void> publish(std::string_view rest = "");

 private:
  OutputFile() = default;
  Result<void> check_content() const;

  std::string name_;
  std::string target_;  ///< With links resolved. Empty for a stream, which is written directly.
  bool is_profile_ = false;
  bool is_published_ = false;
  Result<void> appended_;
  std::shared_ptr<sources::File> file_;  ///< A draft with no name, until it is published.
};

/// Writes all of `text`.
Result<void> write_text(int descriptor, std::string_view text);

/// Fills closed standard streams until the next exec, so that no file of ours is mistaken for one.
void reserve_standard_streams();

}  // namespace gcmeter::app
