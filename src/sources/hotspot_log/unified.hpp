#pragma once

#include "sources/hotspot_log/cpu_report.hpp"
#include "sources/hotspot_log/decorators.hpp"
#include "sources/hotspot_log/log_run.hpp"
#include "sources/hotspot_log/shenandoah.hpp"
#include "sources/hotspot_log/unified_cycles.hpp"

namespace gcmeter::sources::hotspot_log {

/// Whether it is what only a JVM would say, even with no decorator at all.
bool is_unmistakable(const UnifiedLine& line);

/// Unified logging, from JDK 9. Lines are known by their text, since any decorator may be missing.
class UnifiedParser {
 public:
  explicit UnifiedParser(LogRun& run) : run_{run}, cycles_{run}, shenandoah_{run} {}

  /// False if the line is not known to be the JVM's. Its stamp gets any clock that earlier lines had.
  bool add(UnifiedLine& line);
  void finish();

 private:
  /// The application may quote a line of the log, without its decorators.
  bool is_quotation(const UnifiedLine& line) const;
  bool add_message(const UnifiedLine& line);
  bool add_dropped_messages(std::string_view text);
  bool add_start_up(const UnifiedLine& line);
  void add_safepoint(const UnifiedLine& line);
  void add_stall(const UnifiedLine& line);

  LogRun& run_;
  UnifiedCycles cycles_;
  ShenandoahLines shenandoah_;
  CpuReport cpu_report_;
  model::Name operation_ = nullptr;  ///< JDK 11 names it on a line of its own.
  std::optional<unsigned> shape_;
};

}  // namespace gcmeter::sources::hotspot_log
