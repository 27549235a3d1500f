#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <span>
#include <vector>

#include "model/events.hpp"
#include "sources/jfr/header.hpp"
#include "sources/jfr/record.hpp"

namespace gcmeter::sources::jfr {

/// Turns the records of a host of libgcmeter into the samples that its own statistics had.
class HostEvents {
 public:
  explicit HostEvents(model::EventSink& sink) : sink_{sink} {}

  /// In the order of the file.
  void add(std::span<const Record> records, const Header& header);
  void finish(model::RunFacts& facts) const;

 private:
  struct Definition {
    model::Name name;
    std::optional<std::size_t> parent;
    Kind kind;
    std::size_t depth;
  };
  struct Sample {
    std::optional<WallTime> net{};
    std::optional<WallTime> gross{};
    std::vector<std::pair<model::Name, core::WorkerRound>> parts{};
  };
  struct Cycle {
    std::map<std::size_t, Sample> phases;
    std::int64_t heap_before = -1;
    std::int64_t heap_after = -1;
    Record memory{};
    model::CollectionDetail detail{};
    std::vector<PhaseRecord> spans;  ///< As a JVM would have recorded them.
  };

  void add_to_totals(const Record& record, model::Stamp end);
  void define(const Record& record);
  void add_phase(const Record& record, const Header& header);
  void add_worker(const Record& record);
  void add_heap(const Record& record);
  void add_pool(const Record& record);
  void emit_heap(const Cycle& ended, const Record& collection, model::Stamp end);
  model::CycleKind* kind_named(model::Name name);
  void add_cpu(model::RunFacts& facts) const;
  void add_group(const Record& record);
  void end_cycle(const Record& record, const Header& header);
  void add_span(Record record, What what, model::Name name);
  void emit_spans(std::span<const PhaseRecord> spans, model::Name trigger, const Header& header);
  void emit(std::size_t phase, const Sample& sample, model::Stamp end);
  Cycle& cycle(std::int64_t id);
  bool is_defined(std::int64_t phase) const { return phase >= 0 && phase < std::ssize(definitions_); }

  model::EventSink& sink_;
  std::vector<Definition> definitions_;
  std::map<std::int64_t, Cycle> cycles_;
  std::optional<Record> host_;
  std::map<std::string_view, Record> groups_;
  std::optional<Record> process_;
  /// CPU times count from the start of the process. Where its first files are gone, these are taken off.
  std::map<std::string_view, Record> groups_before_;
  std::optional<Record> process_before_;
  std::optional<bool> has_its_start_;
  Record details_;
  std::int64_t dropped_ = 0;
  std::int64_t write_error_ = 0;
  std::optional<std::int64_t> last_heap_after_;
  std::vector<model::CycleKind> kinds_;
};

}  // namespace gcmeter::sources::jfr
