#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "model/metric.hpp"

/// What `compare` measures and concludes.
namespace gcmeter::model {

/// At 95%. Either end may be infinite.
struct Interval {
  double low = 0;
  double high = 0;
};

struct Estimate {
  double value = 0;
  std::optional<Interval> interval{};  ///< It needs two runs.
};

/// One command, with one value for each parameter.
struct Configuration {
  struct Failure {
    std::string reason;
    std::string last_output;
  };

  std::string label{};
  std::size_t command = 0;  ///< An index into `Comparison::commands`.
  Parameters parameters{};
  std::vector<std::string> words{};
  std::string name{};  ///< Of its command, if the user gave one.

  std::vector<Sample> samples{};
  std::optional<Failure> failure{};  ///< It then has no part in any ranking.
  Subject subject{};                 ///< Of its last run.
  std::optional<bool> has_log{};     ///< Unset unless it is a JVM that could have had one.
  bool may_lack_a_jvm = false;

  // For a plot of cost against heap size.
  std::optional<std::int64_t> heap_bytes{};
  std::string series{};
};

/// The configurations by one metric.
struct Ranking {
  struct Entry {
    std::optional<Estimate> mean{};  ///< Unknown if any run's figure is.
    std::optional<double> ratio{};   ///< To the best, unless that is zero.
    std::optional<double> p{};       ///< Of its difference from the best, after Holm's correction.
    bool shown_worse = false;
  };

  const Metric* metric = nullptr;
  std::vector<Entry> entries{};       ///< One for each configuration.
  std::optional<std::size_t> best{};  ///< By its mean.
  bool has_winner = false;            ///< Every other that is known is shown to be worse.
};

/// The lower-bound overhead of one kind of cost.
struct Overhead {
  const Metric* metric = nullptr;
  std::size_t baseline_from = 0;
  double baseline = 0;
  std::vector<std::optional<Estimate>> factors{};  ///< One for each configuration.
};

struct Comparison {
  struct Command {
    std::string label;
    std::string text;  ///< It may hold secrets.
  };

  std::vector<Command> commands{};
  std::vector<Configuration> configurations{};
  std::int64_t runs = 0;  ///< As planned, for each.
  std::int64_t warmup = 0;
  std::optional<int> cpus{};
  bool interrupted = false;
  bool is_under_load = false;  ///< The commands are servers.
  std::vector<Ranking> rankings{};
  std::vector<Overhead> overheads{};
  struct Recommendation {
    std::size_t configuration = 0;
    const Metric* because = nullptr;  ///< It is shown to be lower than that of every other that is as fast.
  };
  std::optional<Recommendation> recommendation{};
  /// Without one: the two quickest, and the runs of each that would probably part them.
  std::vector<std::size_t> quickest{};
  std::optional<std::size_t> runs_to_decide{};
  std::vector<std::string> notes{};
};

inline constexpr std::size_t fewest_runs_to_judge = 3;

}  // namespace gcmeter::model
