#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "sources/hotspot_log/indented_rows.hpp"
#include "sources/hotspot_log/legacy_stamp.hpp"
#include "sources/hotspot_log/log_run.hpp"

namespace gcmeter::sources::hotspot_log {

/// The logs of JDK 8 and before. A record is in brackets and ends in its duration. Records nest and span lines, and
/// those of concurrent threads land in the middle of others.
class LegacyParser {
 public:
  explicit LegacyParser(LogRun& run) : run_{run} {}

  void add(std::string_view line);
  void finish();

 private:
  enum class Type : std::uint8_t {
    pause,
    concurrent,
    lasting,  ///< A part of a pause that may go on over several lines.
    brief,    ///< Anything else in brackets. It ends with its line.
  };
  struct Record {
    Type type;
    std::string title;  ///< Its text up to the first figure or nested record.
    LegacyStamp start;
    std::size_t first_row = 0;
    std::optional<Change> heap{};
    bool on_this_line = true;
  };

  bool add_header(std::string_view line);
  bool add_g1_detail(std::string_view line);
  void add_metaspace(std::string_view text);
  void add_text(std::string_view text);
  void open(std::string_view text, LegacyStamp stamp);
  void close(std::string_view text);
  void close_other(Record& record, WallTime duration, std::string_view text);
  void close_pause(const Record& record, WallTime duration);
  void close_concurrent(const Record& record, WallTime duration);
  const Record* open_pause() const;
  void abandon();

  LogRun& run_;
  std::vector<Record> open_;
  Rows rows_;
  std::optional<std::int64_t> young_freed_;
  bool old_collected_ = false;
  bool awaits_times_ = false;  ///< The last record was a pause. A concurrent phase has CPU times too.
  bool is_remark_ = false;
  model::Name failure_ = nullptr;
  IndentedRows g1_rows_;
  bool stamps_ends_ = false;  ///< Builds of Shenandoah that log a start stamp the record that follows with its end.
  bool rotated_ = false;      ///< The header that follows is repeated by the same JVM.
};

}  // namespace gcmeter::sources::hotspot_log
