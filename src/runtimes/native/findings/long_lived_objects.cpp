#include <algorithm>
#include <cctype>

#include "runtimes/native/cpython.hpp"

namespace gcmeter::runtimes::native {
namespace {

constexpr std::int64_t fewest_full_scans = 5;
constexpr WallTime least_in_full_scans{std::chrono::milliseconds{200}};
constexpr double least_scanning_share = 0.05;
/// A collection looks at some millions of objects a second. One that frees fewer than this finds nearly all alive.
constexpr double few_objects_a_second = 200'000;
/// By itself, the interpreter starts a full collection only after more than ten of the middle generation.
constexpr std::int64_t usual_threshold = 10;

/// The incremental collector of 3.14.0 to 3.14.4 ignores the third threshold, and never collects everything by itself.
bool is_incremental(const model::Subject& subject) {
  const std::string version = subject.host_version.value_or("");
  return version.starts_with("3.14.") && version.size() > 5 && version[5] < '5' &&
         (version.size() == 6 || std::isdigit(static_cast<unsigned char>(version[6])) == 0);
}

std::optional<Found> find_long_lived_objects(const Case& c) {
  if (!is_cpython(c.run) || c.run.cycle_kinds.size() != 3) return std::nullopt;
  const model::CycleKind& full = c.run.cycle_kinds[2];
  const std::int64_t count = full.count - full.untimed;
  const double share = c.share_of_run(full.paused);
  if (count < fewest_full_scans || full.paused < least_in_full_scans || share < least_scanning_share ||
      static_cast<double>(full.objects.value_or(0)) > few_objects_a_second * full.paused.seconds())
    return std::nullopt;
  Found found{
      "{count} collections of generation 2 took {paused_ns}, {paused_share} of the run, and freed {objects} objects.",
      {{"count", count},
       {"paused_ns", full.paused.ns()},
       {"paused_share", share},
       {"objects", full.objects.value_or(0)}},
      full.paused};
  found.is_shown_by = [&full](const model::Stop& stop) {
    return !stop.pauses.empty() && stop.pauses.front().name == full.name;
  };
  const std::int64_t middle = std::max<std::int64_t>(c.run.cycle_kinds[1].count - c.run.cycle_kinds[1].untimed, 0);
  const std::int64_t between = middle / count;
  if (between < usual_threshold || is_incremental(c.run.subject)) {
    // Those that the interpreter started while the data was loaded come before any freeze.
    const std::int64_t most_unasked = is_incremental(c.run.subject) ? 0 : middle / usual_threshold;
    if (static_cast<double>(most_unasked) * full.longest.value_or(full.paused).seconds() > full.paused.seconds() / 2)
      return std::nullopt;
    found.remedy =
        "The program asks for most of them with gc.collect(). Call gc.freeze() once its lasting data is loaded, so "
        "that they skip that. A frozen object is never freed if it becomes part of a cycle of garbage.";
    return found;
  }
  found.facts.emplace_back("new_threshold", 20 * std::min<std::int64_t>(between, 10'000'000));
  found.remedy =
      "Call gc.set_threshold(*gc.get_threshold()[:2], {new_threshold}) at the start, which makes them far rarer. Old "
      "cycles of garbage then stay for longer. If the lasting data is loaded once, also call gc.freeze() after that.";
  return found;
}

}  // namespace

constinit const FindingKind long_lived_objects{
    .code = "long_lived_objects",
    .title = "Full collections keep scanning objects that never die",
    .found_when =
        "In Python, five collections of generation 2 took 200 ms and 5% of the run, and freed fewer than 200 objects "
        "for each millisecond.",
    .cause = "Python scans every long-lived object in each full collection.",
    .usual_cure = "Call `gc.freeze()` after loading, or raise the thresholds.",
    .find = find_long_lived_objects,
};

}  // namespace gcmeter::runtimes::native
