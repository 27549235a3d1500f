#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "core/parse.hpp"
#include "model/events.hpp"
#include "sources/text/scan.hpp"

/// What the reading of logs asks of one kind of JVM.
namespace gcmeter::sources::logs {

/// For a time or an id that a line lacks. An `optional` would double the size of every line that is sorted.
inline constexpr std::int64_t none = -1;
/// A thread may be held up between stamping a line and writing it, but not for longer.
inline constexpr std::int64_t longest_delay = 10 * second;

/// In nanoseconds.
struct LineTime {
  std::int64_t uptime = none;
  std::int64_t epoch = none;

  bool operator==(const LineTime&) const = default;
  explicit operator bool() const { return uptime != none || epoch != none; }
  /// The date less the uptime.
  std::optional<std::int64_t> jvm_start() const {
    return uptime != none && epoch != none ? std::optional{epoch - uptime} : std::nullopt;
  }
  /// How much later it is, on a clock that both have.
  std::optional<std::int64_t> since(LineTime other) const {
    if (uptime != none && other.uptime != none) return uptime - other.uptime;
    return epoch != none && other.epoch != none ? std::optional{epoch - other.epoch} : std::nullopt;
  }
};

/// From `row` on, they are in the order in which the lines of one collection are written.
enum class LineKind : std::uint8_t {
  other,         ///< Not known to be a JVM's. It may still be part of the record that an earlier line began.
  file_header,   ///< The top of a file that may be from the middle of a run.
  banner,        ///< A JVM has started, unless this follows a `file_header`.
  announcement,  ///< A JVM has started.
  message,
  row,  ///< A phase, or another detail of a collection.
  pause,
  cycle,  ///< The summary of a concurrent collection.
  cpu_times,
  safepoint,
};

/// What it takes to put a line in its place among others.
struct LineFacts {
  LineTime time{};
  std::int64_t id = none;     ///< A number that rises through a run, such as that of the collection.
  std::int64_t duration = 0;  ///< Of a pause or safepoint that ends at `time`.
  std::uint32_t number = 0;   ///< In its file, from 1. In an export it counts records.
  std::uint32_t message = 0;  ///< Where the text after its decorators begins.
  LineKind kind = LineKind::other;
  bool opens_a_collection = false;  ///< It is a collection's first pause, so the next has a higher id.
  bool is_unique = false;           ///< A JVM cannot write it twice in one millisecond.
  bool names_the_build = false;     ///< It gives the JVM's build, and is the same in each file of a log.
  bool is_cut = false;              ///< Its file ends inside it.

  bool is_placed() const { return time || id != none; }
  bool is_collection() const { return kind == LineKind::pause || kind == LineKind::cycle; }
  bool is_event() const { return is_collection() || kind == LineKind::safepoint; }
};

struct Line : LineFacts {
  std::string_view text{};

  /// It leaves out the decorators, which differ between two outputs of one JVM.
  std::size_t hash() const { return std::hash<std::string_view>{}(text.substr(message)); }
};

class LineDescriber {
 public:
  virtual ~LineDescriber() = default;

  virtual Line describe(std::string_view text) = 0;
  /// A quick test of whether a line is a row of the same moment and collection as the last that was described, and
  /// so tells nothing new of the order of lines. Most lines of a detailed log are.
  virtual bool is_another_row(std::string_view /*text*/) const { return false; }
  /// What may name the process that wrote a line, or may not: a number that is a pid or a thread's id, or the words
  /// that an unknown tool put before it.
  virtual std::string possible_writer(std::string_view /*text*/) { return {}; }

  /// The host and process that the latest line of a JVM named, if it did.
  std::string writer;
};

/// Turns the lines of one run into events. They come in order, and each once. It throws `InputError` at a limit.
class RunParser {
 public:
  virtual ~RunParser() = default;

  /// Returns whether the line was the JVM's. Only its text, number and `is_cut` are set. The name outlives the run.
  virtual bool add(const Line& line, std::string_view file) = 0;
  /// The run goes on in another file, or in another part of one, whose first id is this.
  virtual void note_seam(std::int64_t /*next_id*/, std::string_view /*file*/) {}
  /// A run in which no line was a JVM's is not reported.
  virtual void finish() = 0;

  model::RunFacts facts;
  /// Lines with the same stamp are in no order, so it is not known which phase is inside which.
  bool has_scrambled_rows = false;
};

inline model::Source log_source(const std::string& path) {
  return {model::SourceKind::gclog, std::string{core::base_name(path)}, std::nullopt, path};
}

struct Syntax {
  template <class Describer, class Parser>
  static constexpr Syntax of() {
    return {[]() -> std::unique_ptr<LineDescriber> { return std::make_unique<Describer>(); },
            [](model::RunSinks& sinks, model::Names& names) -> std::unique_ptr<RunParser> {
              return std::make_unique<Parser>(sinks, names);
            }};
  }

  std::unique_ptr<LineDescriber> (*make_describer)();
  std::unique_ptr<RunParser> (*make_parser)(model::RunSinks&, model::Names&);
};

}  // namespace gcmeter::sources::logs
