#pragma once

#include <functional>
#include <optional>

#include "model/sizing.hpp"
#include "runtimes/hotspot/demand.hpp"

namespace gcmeter::runtimes::hotspot {

/// Predicts what a run's work would cost in another heap, under the same collector. Each figure is what was measured,
/// plus the difference that the model sees between the two heaps. docs/reference/size.md explains it.
class HeapModel {
 public:
  /// Nothing if the run has too few collections, or its collector has no model.
  static std::optional<HeapModel> of(const model::Run& run, bool is_job = false);

  const Demand& demand() const { return demand_; }
  /// The size of the young generation, where an option holds it.
  std::optional<std::int64_t> fixed_young() const;

  /// Nothing if the heap cannot hold what was alive.
  std::optional<model::HeapCost> cost_at(std::int64_t bytes) const;
  /// The least with a margin.
  std::int64_t least_safe() const;
  /// Of the round sizes from that on.
  std::optional<std::int64_t> least_that(const std::function<bool(const model::HeapCost&)>& suffices) const;
  /// Twice this heap would save less than half a percent of the time.
  std::int64_t knee() const;

 private:
  HeapModel(const model::Run& run, Demand demand);

  /// What can be allocated between two collections, where `left` was in use after one of the run's own.
  double room(double heap, double left) const;
  double old_space(double heap) const;
  /// How often the run's allocation fills that room. Without a heap, it is in the run's own.
  double fillings(std::optional<double> heap) const;
  void calibrate_room();
  double collections_at(double heap) const;
  double fulls_at(double heap) const;

  Demand demand_;
  model::CollectorTraits traits_;
  double young_share_;
  std::optional<double> fixed_young_;
  double pause_goal_;
  double used_of_free_room_ = 1;  ///< By eden. G1 keeps the rest to copy into.
  std::optional<double> gc_cpus_;
};

}  // namespace gcmeter::runtimes::hotspot
