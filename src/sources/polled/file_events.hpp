#pragma once

#include <string>
#include <tuple>
#include <vector>

#include "model/polled.hpp"
#include "model/profile.hpp"

/// The events that only the recorder's files have. With them, each file stands alone.
namespace gcmeter::sources::polled {

using model::polled::As;

/// Gives the text that a field which is a word has under this number, in the rest of the file. 0 is the empty text.
struct Word {
  static constexpr std::string_view type = "gcmeter.Word";

  std::int64_t start = 0;
  std::int64_t id = 0;
  std::string text{};

  static void fields(auto& field) {
    field(&Word::id, "id", As::number);
    field(&Word::text, "text", As::text);
  }
};

/// The first event of a file.
struct Jvm {
  static constexpr std::string_view type = "gcmeter.Jvm";

  static Jvm of(const model::Run& about);
  /// As `Replay` wants it.
  model::Run about() const;

  std::int64_t start = 0;
  std::int64_t pid = 0;
  std::string name{};
  std::string version{};
  std::string collector{};
  bool generational = false;
  std::string options{};   ///< Those of the heap and the collector, with spaces between.
  std::string settings{};  ///< The same, as in MaxHeapSize=1024.
  std::int64_t cpus = 0;
  std::int64_t cpu_limit = 0;  ///< In thousandths of a CPU.
  std::int64_t memory = 0;
  std::int64_t memory_limit = 0;
  // The words for bounds. Each is empty if that figure is unknown.
  std::string gc_cpu{};
  std::string pauses{};
  bool has_stops = false;

  static void fields(auto& field) {
    field(&Jvm::pid, "pid", As::number);
    field(&Jvm::name, "name", As::text);
    field(&Jvm::version, "version", As::text);
    field(&Jvm::collector, "collector", As::text);
    field(&Jvm::generational, "generational", As::flag);
    field(&Jvm::options, "options", As::text);
    field(&Jvm::settings, "settings", As::text);
    field(&Jvm::cpus, "cpus", As::number);
    field(&Jvm::cpu_limit, "cpuLimitMillis", As::number);
    field(&Jvm::memory, "memoryBytes", As::number);
    field(&Jvm::memory_limit, "memoryLimitBytes", As::number);
    field(&Jvm::gc_cpu, "gcCpuBound", As::text);
    field(&Jvm::pauses, "pauseBound", As::text);
    field(&Jvm::has_stops, "hasStops", As::flag);
  }
};

/// The place of a type in this list gives it its id in the files.
using EventTypes = std::tuple<Jvm, Word, model::polled::Pause, model::polled::Waits, model::polled::Stop,
                              model::polled::OpenStop, model::polled::Group, model::polled::Sample, model::polled::End,
                              model::polled::WriteFailure, model::polled::Resident>;

}  // namespace gcmeter::sources::polled
