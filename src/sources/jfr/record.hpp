#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "model/names.hpp"

namespace gcmeter::sources::jfr {

/// The events that gcmeter reads.
enum class What : std::uint8_t {
  collection,
  pause,
  pause_part,
  concurrent,
  concurrent_part,
  worker,
  heap,
  young_pools,
  metaspace,
  age,
  g1_kind,
  pause_cpu,
  evacuation_failure,
  promotion_failure,
  concurrent_mode_failure,
  stall,
  safepoint_begin,
  safepoint_reached,
  safepoint_end,
  vm_operation,
  configuration,
  jvm,
  switch_flag,
  number_flag,
  memory,
  container,
  cpus,
  code_cache_full,
  resident_size,
  direct_buffers,
  tracked_memory,
  container_use,
  java_threads,
  system_gc,
  allocation_sample,
  allocation_buffer,
  old_object,
  data_loss,
  host,
  host_details,
  host_earlier_cycles,
  host_memory,
  host_pool,
  host_definition,
  host_phase,
  host_worker,
  host_group_cpu,
  host_process_cpu,
};

/// The fields of any of them. Times are nanoseconds, and a number that is missing is negative.
struct Record {
  What what{};
  bool flag = false;  ///< Its one boolean.
  std::int64_t start = -1;
  std::int64_t duration = 0;
  std::int64_t id = -1;  ///< Of its collection or safepoint.
  std::int64_t worker = -1;
  std::int64_t phase = -1;
  /// What these are depends on the event. The table in chunk.cpp says.
  std::int64_t first = -1;
  std::int64_t second = -1;
  std::int64_t third = -1;
  /// For a sample, these are its stack and its class, and last only until the next chunk is decoded.
  model::Name name = nullptr;
  model::Name note = nullptr;
  model::Name chain = nullptr;  ///< The fields that keep an old object. It lasts as long.

  std::int64_t end() const { return start + duration; }
};

/// What is needed of a pause, a phase or one worker's part in it. Those of workers are most of a recording's events, so
/// it is kept small.
struct PhaseRecord {
  static PhaseRecord of(const Record& record) {
    const auto worker = static_cast<std::int16_t>(record.worker <= INT16_MAX ? record.worker : -1);
    return {record.start, record.duration, record.name, static_cast<std::int32_t>(record.id), worker, record.what};
  }

  std::int64_t start = 0;
  std::int64_t duration = 0;
  model::Name name = nullptr;
  std::int32_t id = -1;
  std::int16_t worker = -1;
  What what{};
  bool is_of_last_chunk = false;

  std::int64_t end() const { return start + duration; }
};

/// The events of one chunk, each list in the order of the file.
struct Records {
  std::vector<PhaseRecord> workers{};
  std::vector<Record> others{};
};

inline bool is_phase(What what) {
  return what >= What::pause && what <= What::worker;
}

/// For a size or a count, which an event gives as 0 or less where it is unknown.
inline std::optional<std::int64_t> if_positive(std::int64_t number) {
  return number > 0 ? std::optional{number} : std::nullopt;
}

std::optional<std::int64_t> gc_id_of(const auto& record) {
  return record.id >= 0 ? std::optional<std::int64_t>{record.id} : std::nullopt;
}

}  // namespace gcmeter::sources::jfr
