#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "model/tuning.hpp"

namespace gcmeter::analysis {

/// Runs the command under candidates. Tests put simulated costs behind it.
class Laboratory {
 public:
  virtual ~Laboratory() = default;
  /// Fills in the sample or the failure. False if the search is to end.
  virtual bool run(model::TuneTrial& trial, WallTime timeout) = 0;
  virtual WallTime elapsed() const = 0;
};

/// Where the search may go.
struct SearchSpace {
  struct Family {
    std::string name{};
    bool needs_room = false;  ///< A concurrent collector does badly in a heap that suits the others.
    std::function<std::vector<std::string>(std::int64_t heap)> options{};
  };
  Family own{};  ///< The command's own collector and options, with nothing but the heap changed.
  std::vector<Family> families{};
  std::int64_t used_heap = 0;  ///< What the command as given committed.
  std::optional<std::int64_t> live{};
  std::int64_t largest_heap = 0;
  std::optional<std::int64_t> predicted{};  ///< The knee that the model of `size` sees for the command's own collector.
};

/// Finds the smallest heap, searches the space, and confirms the winner on fresh runs, all within the request's budget.
/// `tuning` has the request, and a first run of the command as given that took `first_wall`, with the start
/// and the warm-up of a server.
void search(const SearchSpace& space, WallTime first_wall, Laboratory& laboratory, model::Tuning& tuning);

}  // namespace gcmeter::analysis
