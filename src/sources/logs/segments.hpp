#pragma once

#include <array>
#include <vector>

#include "sources/logs/syntax.hpp"

namespace gcmeter::sources::logs {

inline constexpr std::size_t most_segments = 10'000;

struct HashedEvent : LineFacts {
  std::size_t hash = 0;
};

/// Lines that one JVM wrote one after the other.
struct Segment {
  std::size_t file = 0;
  std::size_t stream = 0;  ///< Segments share this if they have one file and the same labels.
  std::string origin{};    ///< The pod, host or process, if the labels name it.
  bool is_stored = false;  ///< `from` and `to` then count bytes of the temporary file, and otherwise lines of its own.
  std::uint64_t from = 0;
  std::uint64_t to = 0;

  LineTime first{};
  LineTime last{};
  std::int64_t longest_silence = 0;
  std::int64_t first_id = none;
  std::int64_t last_id = none;       ///< The highest.
  std::int64_t first_opened = none;  ///< The ids of the first and last lines that open a collection.
  std::int64_t last_opened = none;
  std::size_t build = 0;  ///< The hash of the line that names it, if there is one.

  std::int64_t lines = 0;  ///< Only those that are known to be a JVM's.
  std::int64_t collections = 0;
  std::int64_t safepoints = 0;
  std::int64_t repeats = 0;  ///< Copies of events, which the two counts above leave out.
  /// A few of its collections, evenly spread. Failing those it has safepoints, or else its first line with an id.
  std::vector<HashedEvent> samples{};
  std::int64_t sample_step = 1;

  bool is_announced = false;  ///< It has the lines with which a JVM starts.
  bool has_file_header = false;
  bool skips_ids = false;
  bool repeats_a_unique_event = false;
  bool has_several_writers = false;
  bool has_scrambled_rows = false;

  void add(const Line& line);
  bool has_ids() const { return first_id != none; }
  bool has_events() const { return has_ids() || collections > 0 || safepoints > 0; }
  /// False for a side log: a file to which a JVM writes only its safepoints or its phases.
  bool is_main() const { return collections > 0 || is_announced; }
  /// How many times it has each line: more than once if two outputs of the JVM end in one stream.
  std::int64_t copies() const;
};

/// Cuts a stream into segments, wherever a JVM starts, or the time or the ids go back.
class Cutter {
 public:
  explicit Cutter(std::uint64_t start = 0) : current_{.from = start} {}

  /// Returns whether the segment has ended before this line, which is at that position in the stream.
  bool add(const Line& line, std::uint64_t position);
  bool has_too_many() const { return segments_.size() >= most_segments; }
  std::vector<Segment> finish(std::uint64_t end);

 private:
  bool note_repeat(const Line& line);
  bool starts_a_jvm(const Line& line) const;
  bool has_another_start(const Line& line) const;
  bool is_of_another_jvm(const Line& line) const;
  bool goes_back(const Line& line) const;
  bool is_doubtful(const Line& line) const;
  void cut_before(const Line& line, std::uint64_t position);

  std::vector<Segment> segments_;
  Segment current_;
  /// The latest lines, if they may begin the next segment. They are the current one's if a line in order follows.
  std::optional<Segment> doubtful_;
  LineFacts last_pause_;
  LineFacts last_safepoint_;
  std::array<HashedEvent, 4> recent_events_{};  ///< Those of the latest moment, newest first.
};

/// The cuts of a stream that neither a restart nor files in the wrong order explain.
struct Disorder {
  std::size_t overlaps = 0;  ///< Cuts after which the lines go on from inside the time of the segment before.
  bool is_mixed = false;     ///< They are so frequent that JVMs must be taking turns, or the lines are in no order.
};
Disorder disorder_of(const std::vector<Segment>& segments);

}  // namespace gcmeter::sources::logs
