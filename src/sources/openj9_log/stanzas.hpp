#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "model/events.hpp"
#include "sources/openj9_log/elements.hpp"

namespace gcmeter::sources::openj9_log {

/// Turns the elements of one JVM's collections into events. A pause lasts from <exclusive-start> to <exclusive-end>.
class Stanzas {
 public:
  Stanzas(model::EventSink& sink, model::Names& names) : sink_{sink}, names_{names} {
    sink_.on_runtime(model::Runtime::openj9);
  }

  void begin_pause(model::Stamp start);
  void end_pause(WallTime duration, model::Stamp end);
  /// Any other element. `now` gives the stamp of one that has a time.
  void add(const Element& element, const std::function<model::Stamp()>& now);

  /// What the collections show, for a log without its heading.
  std::optional<model::Collector> collector() const { return collector_; }

 private:
  /// In bytes.
  struct Memory {
    std::int64_t used = 0;
    std::int64_t size = 0;
    std::optional<model::Sizes> young{};  ///< These have the bytes in use in `after`.
    std::optional<model::Sizes> eden{};
    std::optional<model::Sizes> old{};
  };
  /// From <gc-start> to <gc-end>.
  struct Increment {
    std::optional<std::int64_t> cycle{};
    bool frees = true;
    bool is_whole = false;
    std::optional<Memory> before{};
    std::optional<Memory> after{};
    bool has_ended = false;
    std::optional<std::int64_t> promoted{};
    std::optional<std::int64_t> tenure_age{};
  };
  struct OpenPause {
    model::PauseEvent event{};
    model::StopEvent stop{};
    model::Stamp start{};
    bool finishes_marking = false;
    bool allocation_failed = false;
  };
  struct Marking {
    std::optional<std::int64_t> cycle;
    model::Stamp start;
  };

  void add_response(const Element& element);
  void begin_increment(const Element& element);
  void end_increment(const Element& element);
  void add_memory(const Element& element);
  void add_operation(const Element& element, std::string_view name);
  void add_trigger(const Element& element);
  void emit_concurrent(std::string_view name, std::optional<std::int64_t> cycle, WallTime duration, model::Stamp end);
  void emit_heap(const Increment& increment, const model::PauseEvent& pause);

  model::EventSink& sink_;
  model::Names& names_;
  OpenPause pause_;
  std::vector<Increment> increments_;
  std::vector<model::PhaseRow> rows_;
  std::optional<Marking> marking_;
  std::optional<model::Stamp> concurrent_end_;  ///< The next operation ran beside the application until then.
  std::optional<model::Collector> collector_;
};

}  // namespace gcmeter::sources::openj9_log
