#pragma once

#include <array>
#include <cstdint>
#include <optional>

#include "model/events.hpp"

namespace gcmeter::model {

/// One pause or concurrent cycle, for a table of them all.
struct CollectionRow {
  Kind kind = Kind::pause;
  std::optional<std::int64_t> gc_id{};
  Name name = nullptr;
  Name trigger = nullptr;
  Name failure = nullptr;
  std::int64_t order = 0;  ///< Rows of one run are sorted by it.
  Stamp start{};
  WallTime duration{};
  std::optional<Sizes> heap{};
  std::array<std::optional<Sizes>, pool_count> pools{};
  std::optional<PauseCpu> cpu{};
};

/// Takes the rows of any number of runs, in any order.
class RowSink {
 public:
  virtual ~RowSink() = default;

  /// Returns the number by which the other calls, and the run's `rows`, name it.
  virtual int begin_run() = 0;
  virtual void add(int run, const CollectionRow& row) = 0;
  virtual void end_run(int run) = 0;
};

}  // namespace gcmeter::model
