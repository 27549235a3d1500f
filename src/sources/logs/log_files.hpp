#pragma once

#include <span>
#include <vector>

#include "sources/input/inputs.hpp"
#include "sources/logs/line_order.hpp"
#include "sources/logs/segments.hpp"
#include "sources/text/lines.hpp"

namespace gcmeter::sources::logs {

/// Files of logs, cut into segments that can each be read by themselves. A plain file whose lines are in order is read
/// again where it is. The lines of any other are kept in a temporary file, where they are sorted. It throws
/// `InputError`.
class LogFiles {
  struct OpenFile {
    std::size_t file;
    std::shared_ptr<input::Stream> bytes;
    Lines lines{*bytes};
  };

 public:
  /// `stream_fields` are the fields of an export that name the JVM, or none for the known ones.
  LogFiles(std::span<const input::Input> files, LineDescriber& describer, std::span<const std::string> stream_fields);

  class Reader {
   public:
    Reader(LogFiles& files, const Segment& segment);

    /// False at the end. Without `wants_facts` a line may have only its text, number and `is_cut`, which is quicker.
    bool next(bool wants_facts = true);
    /// Whether the segment ends within a few thousand lines.
    bool is_near_the_end() const;

    Line line;

   private:
    LogFiles& files_;
    const Segment& segment_;
    std::optional<LineFile::Reader> stored_;
    std::unique_ptr<OpenFile> in_place_;
  };

  std::span<const input::Input> inputs;
  std::vector<Segment> segments;                    ///< In the order of the input.
  std::vector<std::vector<model::Warning>> damage;  ///< For each file.

 private:
  /// Adds nothing, and returns false, if the file's lines are not those of one stream in order.
  bool add_in_place(std::size_t file);
  void add_stored(std::size_t file, std::span<const std::string> stream_fields);
  void add_stream(std::size_t file, ByteRange lines, const std::string& origin);
  std::vector<Segment> cut(OrderedLines lines);
  // Each of these returns nothing if it cannot undo the stream's disorder.
  std::vector<Segment> cut_sorted(ByteRange lines, const KeyOf& key_of, const std::vector<std::string>& names = {});
  std::vector<Segment> cut_by_possible_writer(ByteRange lines);
  std::vector<Segment> cut_by_start_and_time(ByteRange lines);
  void keep(std::vector<Segment> stream, std::size_t file, const std::string& origin);

  LineDescriber& describer_;
  LineFile store_;
  std::size_t streams_ = 0;
  std::unique_ptr<OpenFile> last_read_;  ///< The next segment often begins where it stopped.
};

}  // namespace gcmeter::sources::logs
