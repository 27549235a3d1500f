#pragma once

#include <optional>
#include <string_view>
#include <vector>

#include "model/heap_contents.hpp"
#include "sources/input/inputs.hpp"

/// Class histograms, as jcmd and jmap print them and as a GC log has them.
namespace gcmeter::sources::histogram {

/// Collects the histograms among lines of text. It keeps the first and the last.
class Lines {
 public:
  /// Returns whether the line is a part of one.
  bool add(std::string_view line) {
    return (open_ || line.ends_with("name") || line.ends_with("(module)")) && take(line);
  }
  /// In a log, one that is taken before a collection has garbage in it. It is kept only if there is no other.
  void expect_garbage(bool has_garbage) { has_garbage_ = has_garbage; }
  std::vector<model::HeapContents> finish();

 private:
  bool take(std::string_view line);
  void close(bool is_whole);

  std::optional<model::HeapContents> open_;
  std::vector<model::HeapContents> kept_;
  bool has_garbage_ = false;
  bool kept_have_garbage_ = true;
};

/// Whether a file has histograms, and nothing of a GC log.
bool fits(std::string_view head);
/// It throws `InputError`.
std::vector<model::HeapContents> read(input::Stream& stream);

}  // namespace gcmeter::sources::histogram
