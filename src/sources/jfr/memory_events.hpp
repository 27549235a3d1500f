#pragma once

#include <map>
#include <optional>

#include "model/events.hpp"
#include "sources/jfr/record.hpp"

namespace gcmeter::sources::jfr {

/// Joins a JVM's periodic events on its memory into readings. Each kind has its own period, so a reading has the last
/// value of each.
class MemoryEvents {
 public:
  static bool takes(What what) { return what >= What::resident_size && what <= What::java_threads; }

  /// In order of time. `counts_heap_thrice` says that the JVM's own resident size is useless.
  void add(const Record& record, model::Stamp now, bool counts_heap_thrice, model::EventSink& sink);
  /// Hands over the reading that is still open.
  void flush(model::EventSink& sink);

 private:
  model::Memory reading_;
  std::map<model::Name, std::int64_t> by_category_;
  std::optional<std::pair<std::int64_t, model::Stamp>> opened_;
};

}  // namespace gcmeter::sources::jfr
