#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "model/gate.hpp"
#include "model/load.hpp"

/// What `tune` is asked, and what it finds.
namespace gcmeter::model {

enum class Aim : std::uint8_t { knee, memory, cpu, wall };

/// A metric that only the user's `--measure` defines. It must not move, since the metric shows its name.
struct OwnMetric {
  std::string name{};
  Metric metric{};
};

struct TuneRequest {
  std::vector<Budget> goals{};
  Aim aim = Aim::knee;
  std::optional<std::int64_t> max_heap{};
  WallTime budget{std::chrono::minutes{10}};
  std::optional<LoadPlan> load{};
  std::vector<std::shared_ptr<const OwnMetric>> own_metrics{};
};

/// A collector and a heap to try. With no heap it is the command as given.
struct Candidate {
  std::string family{};  ///< The collector, and whatever else its candidates share.
  std::int64_t heap = 0;
  std::vector<std::string> options{};
};

struct TuneTrial {
  enum class Stage : std::uint8_t { as_given, smallest_heap, search, confirmation };
  /// Bounds of what it allocated, which stands for the work that it did.
  struct Work {
    std::int64_t least_bytes = 0;
    std::int64_t most_bytes = 0;
  };
  Stage stage{};
  Candidate candidate{};
  std::optional<std::string> failure{};
  Sample sample{};  ///< Its figures of pauses take in stalls, and the way to safepoints.
  std::optional<Work> work{};
};

/// A candidate beside the command as given.
struct Measured {
  struct Figure {
    const Metric* metric = nullptr;
    Estimate value{};
    Estimate as_given{};
    Estimate ratio{};
    double worst = 0;
    double ratio_of_medians = 1;
  };
  Candidate candidate{};
  std::size_t runs = 0;
  bool is_confirmed = false;  ///< The runs are fresh ones, which had no part in choosing it.
  std::vector<Figure> figures{};
  std::vector<const Metric*> missed{};  ///< The goals that it does not surely meet. Its speed may be one unasked.
  std::int64_t container_bytes = 0;
};

struct Tuning {
  enum class Outcome : std::uint8_t { better, keep, unmet, unfinished };
  TuneRequest request{};
  Outcome outcome = Outcome::unfinished;
  std::optional<Measured> choice{};  ///< If the goals are unmet or it is unfinished, the nearest.
  std::optional<Measured> rival{};   ///< The last that had confirming runs and was not chosen.
  std::string program{};
  Candidate present{};  ///< What the command as given turned out to have. It has no options.
  std::optional<std::int64_t> min_heap{};
  std::vector<TuneTrial> trials{};
  WallTime spent{};
  std::optional<std::string> failure_as_given{};  ///< Why a later run of the user's own command ended the search.
  std::optional<int> signal{};
  std::vector<std::string> notes{};
};

}  // namespace gcmeter::model
