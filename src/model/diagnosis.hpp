#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "core/time.hpp"
#include "model/facts.hpp"

/// What is concluded from a run.
namespace gcmeter::model {

struct Metric;

/// The worst that a metric may be: a budget of `check`, or a goal of `report` or `tune`.
struct Budget {
  const Metric* metric = nullptr;
  double limit = 0;
};

/// A finding's options, in the form that the program which starts the JVM takes them.
struct LauncherLine {
  std::string where{};
  std::string line{};

  static void fields(auto& field) {
    field(&LauncherLine::where, {"where", "The end of the sentence \"Add this ...\"."});
    field(&LauncherLine::line, {"line"});
  }
};

/// Something about a run that its owner should act on.
struct Finding {
  std::string code{};
  std::string title{};
  std::string evidence{};
  std::string remedy{};
  WallTime cost{};
  Facts facts{};
  std::vector<std::string> options{};
  std::optional<LauncherLine> launcher{};
  std::optional<std::int64_t> run{};
  std::vector<std::string> environment{};
  std::vector<std::size_t> stops{};  ///< Which of the run's worst stops show it. This is not saved.

  static void fields(auto& field) {
    field(&Finding::code, {"code"});
    field(&Finding::title, {"title"});
    field(&Finding::evidence, {"evidence"});
    field(&Finding::remedy, {"remedy"});
    field(&Finding::cost, {"cost_ns", "The time that its cure would remove from the whole run; 0 if none is known."});
    field(&Finding::facts, {"facts", Presence::if_set, "The figures behind its evidence."});
    field(&Finding::options, {"options", Presence::since_added,
                              "JVM options to put after the user's own, which they override. Empty where none helps."});
    field(&Finding::environment, {"environment", Presence::if_set, "Variables to set for it, each as NAME=VALUE."});
    field(&Finding::launcher, {"launcher", Presence::if_set, "The same options as a known launcher takes them."});
    field(&Finding::run, {"run", Presence::if_set, "Its index in runs, at the top level of a profile of several."});
  }
};

enum class Health : std::uint8_t { unwell, healthy, unjudged };

struct RunVerdict {
  Health state = Health::unjudged;
  std::string text{};

  static void fields(auto& field) {
    field(&RunVerdict::state, {"state", "It is unwell if there is a finding, and healthy only on evidence."});
    field(&RunVerdict::text, {"text", "The conclusion, in whole sentences whose wording may change."});
  }
};

struct Diagnosis {
  std::optional<RunVerdict> verdict{};  ///< Unset until the run has been diagnosed.
  std::vector<Finding> findings{};

  static constexpr bool is_flattened = true;
  static void fields(auto& field) {
    field(&Diagnosis::verdict, {"verdict", Presence::if_set});
    field(&Diagnosis::findings, {"findings", "Risks come first, and then the others by their cost."});
  }
};

}  // namespace gcmeter::model
