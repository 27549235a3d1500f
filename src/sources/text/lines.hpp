#pragma once

#include <array>
#include <cstddef>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "sources/input/stream.hpp"
#include "sources/text/csv_export.hpp"
#include "sources/text/json_export.hpp"
#include "sources/text/scan.hpp"

namespace gcmeter::sources {

/// The lines of a log as the JVM wrote them, taken out of whatever they were shipped in. It throws `InputError`.
class Lines {
 public:
  /// Only at the start of a file can a table be known.
  enum class From : std::uint8_t { start, middle };
  /// In XML, an entity such as &lt; is the writer's own.
  enum class Content : std::uint8_t { text, xml };
  explicit Lines(input::Stream& stream, From from = From::start, Content content = Content::text);
  Lines(const Lines&) = delete;
  Lines& operator=(const Lines&) = delete;
  ~Lines() = default;

  /// The next that is not empty. It and its labels last until the next call.
  std::optional<std::string_view> next();

  /// Of the last line, from 1. In an export it counts records.
  std::size_t number() const { return number_; }
  Labels labels() const { return labels_; }
  /// Whether the last line was in one record of an export with the one before.
  bool continues_a_record() const { return continues_a_record_; }
  /// Whether the stream ended inside the last line.
  bool was_cut() const { return cut_; }

 private:
  /// A line from an export, in `ready_text_` with its labels behind it.
  struct Ready {
    std::size_t offset;
    std::size_t size;
    std::size_t origin_size;
    std::size_t file_size;
    std::size_t number;
    bool continues_a_record;
  };
  /// A record may hold JSON, as when a shipper wraps a container's log.
  static constexpr std::size_t deepest_wrapping = 3;

  bool is_a_tag(std::string_view line) const;
  bool fill(std::size_t size);
  void consume(std::size_t size);
  std::optional<std::string_view> at_the_end();
  std::optional<std::string_view> next_raw();
  std::string_view next_ready();
  /// False if what comes next is not JSON.
  bool read_json();
  void read_csv();
  JsonExport& json_at(std::size_t depth);
  void add_record(std::string_view text, Labels labels, std::size_t depth);
  /// Empty if nothing is left of the line, if it is only a piece, or if its lines have gone to `ready_`.
  std::string_view clean(std::string_view line, Labels& labels, bool may_be_escaped, std::size_t depth);

  input::Stream& stream_;
  Content content_;
  std::string_view unread_;
  char line_end_ = '\n';
  bool unread_may_be_escaped_ = false;
  std::size_t read_ = 0;  ///< Lines and records.

  std::size_t number_ = 0;
  Labels labels_;
  bool continues_a_record_ = false;
  bool cut_ = false;

  std::unique_ptr<CsvExport> csv_;
  std::array<std::unique_ptr<JsonExport>, deepest_wrapping> json_;
  std::array<Labels, deepest_wrapping> wrapping_labels_;
  std::vector<Ready> ready_;
  std::size_t next_ready_ = 0;
  std::string ready_text_;

  std::string heading_origin_;
  std::string heading_file_;
  std::array<std::string, deepest_wrapping + 1> plain_;
  std::array<std::string, deepest_wrapping + 1> joined_;
  std::string pieces_;
  std::string unescaped_;
};

}  // namespace gcmeter::sources
