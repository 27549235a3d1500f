#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

#include "sources/hotspot_log/decorators.hpp"
#include "sources/hotspot_log/indented_rows.hpp"
#include "sources/hotspot_log/log_run.hpp"

namespace gcmeter::sources::hotspot_log {

/// The lines of a unified log that belong to a collection, which are those with a GC(n). A phase is logged when it
/// ends, after the phases inside it, so rows wait here for their parent.
class UnifiedCycles {
 public:
  explicit UnifiedCycles(LogRun& run) : run_{run} {}

  void add(const UnifiedLine& line);

 private:
  struct Open {
    std::int64_t gc_id = -1;
    std::uint64_t last_used = 0;
    Rows rows{};
    IndentedRows indented{};
    /// For each line that may have announced a phase: the hash of its text, and how many rows preceded it.
    std::vector<std::pair<std::size_t, std::size_t>> starts{};
    model::Name concurrent_cycle = nullptr;
    std::optional<std::int64_t> workers{};
    model::Name trigger = nullptr;
    model::Name failure = nullptr;
    model::Stamp announced{};   ///< The start of a young pause.
    model::Stamp work_ended{};  ///< The first of the lines that sum the pause up.
    WallTime logging{};

    void clear_rows();
  };
  /// Pause Young (Normal) (G1 Evacuation Pause) 29M->17M(128M) 34.608ms
  struct Timed {
    std::string_view title;
    std::optional<Change> heap;
    std::optional<WallTime> duration;
  };

  Open& open(std::int64_t gc_id);
  void on_pause(const UnifiedLine& line, const Timed& timed, Open& cycle);
  void on_concurrent(const UnifiedLine& line, const Timed& timed, Open& cycle);
  void on_zgc_collection(const UnifiedLine& line, const Timed& timed, Open& cycle);
  void on_sub_phase(std::string_view title, WallTime duration, Open& cycle);
  void on_thread_row(std::string_view name, WallTime duration, Open& cycle);
  void on_untimed(const UnifiedLine& line, Open& cycle);
  bool on_circumstances(const UnifiedLine& line, Open& cycle);
  void on_live_bytes(const UnifiedLine& line);
  bool on_sizes(const UnifiedLine& line, Open& cycle);
  model::Name generation_of(const UnifiedLine& line);

  LogRun& run_;
  std::array<Open, 4> open_;
  std::uint64_t uses_ = 0;
  std::optional<std::int64_t> young_live_;  ///< In the latest major collection of ZGC.
};

}  // namespace gcmeter::sources::hotspot_log
