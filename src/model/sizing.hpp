#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "model/diagnosis.hpp"

/// What `size` predicts and advises. Sizes are in bytes.
namespace gcmeter::model {

struct Predicted {
  double low = 0;
  double estimate = 0;
  double high = 0;
};

/// The cost of the same work in a heap that has one size from its start.
struct HeapCost {
  Predicted collections_per_second{};
  Predicted stopped_share{};
  Predicted busiest_share{};  ///< The same, in the busiest stretch.
  Predicted long_pause{};     ///< In nanoseconds.
  std::optional<Predicted> gc_cpus{};
  double full_collections = 0;
  bool is_tight = false;  ///< It leaves no margin against stalls, full collections or a lack of memory.
};

struct HeapSize {
  std::int64_t heap = 0;
  std::optional<HeapCost> cost{};  ///< Nothing if that heap cannot hold the run.
};

struct SizeAdvice {
  std::int64_t heap = 0;
  HeapCost cost{};
  std::int64_t container = 0;
  bool container_is_estimated = false;
  std::vector<std::string> options{};
  std::string share_options{};  ///< The same heap, as a share of the container.
};

/// For one run, or for the replicas of one service.
struct ServiceSizing {
  std::string name{};
  std::string collector{};
  std::int64_t replicas = 1;
  std::int64_t present_heap = 0;  ///< The most that was committed.
  std::optional<double> present_share{};
  std::int64_t live_at_most = 0;
  WallTime wall{};
  WallTime busiest_from{};
  WallTime busiest_to{};
  std::vector<HeapSize> sizes{};
  std::optional<SizeAdvice> advice{};
  std::string refusal{};  ///< Why there is no advice, and what to record.
  /// The refusal holds for the whole service, whatever its other runs show.
  bool is_in_trouble = false;
  std::vector<std::string> notes{};

  std::int64_t saved() const { return advice ? replicas * (present_heap - advice->heap) : 0; }
};

struct SizeRequest {
  std::vector<std::int64_t> heaps{};  ///< Those of the curve. It chooses them if there are none.
  std::vector<Budget> goals{};
  bool is_job = false;
};

struct Sizing {
  std::vector<ServiceSizing> services{};
  std::vector<std::string> notes{};
};

}  // namespace gcmeter::model
