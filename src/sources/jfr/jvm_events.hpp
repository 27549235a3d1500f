#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <unordered_map>
#include <vector>

#include "model/events.hpp"
#include "sources/collector_guess.hpp"
#include "sources/jfr/header.hpp"
#include "sources/jfr/memory_events.hpp"
#include "sources/jfr/record.hpp"
#include "sources/jfr/samples.hpp"

namespace gcmeter::sources::jfr {

/// Turns the records of one JVM into events, a chunk at a time.
class JvmEvents {
 public:
  JvmEvents(model::EventSink& sink, model::Names& names) : sink_{sink}, names_{names} {}

  void add(Records& records, const Header& header);
  void finish(model::RunFacts& facts) const;

 private:
  struct Safepoint {
    std::int64_t id = -1;
    std::int64_t start = 0;
    std::optional<std::int64_t> reached{};
    model::Name operation = nullptr;
  };

  struct Collection {
    model::Name cause = nullptr;
    bool is_full = false;
    bool whole = false;
    bool is_of_one_generation = false;
    bool is_mixed = false;
    bool is_marking = false;  ///< A concurrent cycle of G1 or CMS.
    std::string_view failure{};
    WallTime paused{};
    model::Sizes heap{};
    model::CollectionDetail detail{};
  };

  const Collection& collection(std::int64_t id) const;
  model::Name name_of_pause(const Record& pause);
  model::Name failure_of(const Collection& known);
  void note_collection(const Record& record);
  /// For the events that hold for the whole run, such as its flags and its machine.
  void note_setting(const Record& record);
  void add_flag(const Record& record);
  /// These two add only the first of the records. The later ones are there because the CPU time of a pause follows it.
  void add_next(std::span<const Record* const> records, const Header& header);
  void add_pause(std::span<const Record* const> records, model::Stamp end);
  void add_safepoint_step(const Record& record, model::Stamp end);
  void add_heap(const Record& record, model::Stamp end);
  void add_collectors(const Record& record);

  model::EventSink& sink_;
  model::Names& names_;
  CollectorGuess collector_;
  model::Settings settings_;
  std::optional<std::int64_t> machine_cpus_;
  std::optional<std::int64_t> allowed_cpus_;
  Samples samples_;
  MemoryEvents memory_;
  model::Subject subject_{.runtime = model::Runtime::hotspot};
  std::vector<PhaseRecord> orphans_;                          ///< Their parents may be in the next chunk.
  std::unordered_map<std::int64_t, Collection> collections_;  ///< Of the chunk.
  std::map<std::int64_t, std::int64_t> heap_before_;
  std::int64_t last_heap_id_ = -1;
  Safepoint safepoint_;
  bool has_gc_data_ = false;
  bool code_cache_filled_ = false;
  bool lost_events_ = false;
};

}  // namespace gcmeter::sources::jfr
