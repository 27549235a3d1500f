#include <fmt/format.h>

#include <algorithm>

#include "analysis/compare/difference.hpp"
#include "analysis/merge/snapshots.hpp"
#include "app/files/read_files.hpp"
#include "app/files/recorded_files.hpp"
#include "app/files/report_inputs.hpp"
#include "model/sums.hpp"

namespace gcmeter::app {
namespace {

constexpr std::size_t points_in_a_diff = 1000;

model::Difference::Side read_side(const DiffSide& given, std::string_view name, std::optional<WallTime> warm_up,
                                  std::vector<std::string>& notes) {
  std::vector<model::Warning> warnings;
  std::vector<sources::input::Input> inputs = sources::input::find_inputs(files_at(given.paths), warnings);
  model::Query query = given.query;
  query.timeline_points = points_in_a_diff;
  choose_recorded_files(inputs, query, warnings);
  FileContents contents = read_inputs(inputs, query);
  const bool has_only_sums =
      std::ranges::count(contents.runs, analysis::RecordedRun::From::summary, &analysis::RecordedRun::from) > 0;
  model::Profile whole = combine(std::move(contents));
  if (whole.runs.empty()) whole.runs = {whole.total};
  if (whole.total.contents && !whole.total.wall) return {.contents = std::move(whole.total.contents)};
  append_new(warnings, whole.total.warnings);
  for (const model::Warning& warning : warnings) {
    if (model::NoteKind::traits_of(warning).concerns_a_gate)
      notes.push_back(fmt::format("{}: {}", name, warning.message));
  }

  // A launcher's short JVM, or a start that failed, says nothing of the service.
  const WallTime longest = std::ranges::max(whole.runs, {}, &model::Run::wall).wall.value_or(WallTime{});
  const auto is_of_no_account = [longest](const model::Run& run) {
    return run.may_repeat || 10 * run.wall.value_or(WallTime{}).ns() < longest.ns();
  };
  if (const std::size_t dropped = std::erase_if(whole.runs, is_of_no_account); dropped > 0)
    notes.push_back(
        fmt::format("{}: {} of the runs are left out, as repeats or for being under a tenth as long as the longest.",
                    name, dropped));
  if (longest == WallTime{} || whole.runs.empty())
    throw InputError{
        "the files of --{} show no wall time, so they have no rates. A log needs time stamps, and must be of JVMs that "
        "can be told apart",
        name == "Before" ? "before" : "after"};
  model::Difference::Side side{whole.runs, warm_up.value_or(analysis::usual_warm_up(whole.runs)),
                               whole.total.diagnosis.findings, whole.total.contents};
  if (side.warm_up >= longest) throw InputError{"the warm-up is longer than the runs"};
  if (side.warm_up == WallTime{}) return side;
  if (has_only_sums) {
    notes.push_back(fmt::format(
        "{}: a profile's quantiles, account and phases are those of its whole run, warm-up included.", name));
    return side;
  }
  // The warm-up counts from --from, or from the start of the longest run if that is later than the date.
  model::Window::Edge from = query.window.from.value_or(model::Window::Edge{});
  if (const auto start = std::ranges::max(whole.runs, {}, &model::Run::wall).start_time; start && from.is_time_of_day)
    from.ns = std::max(from.ns, std::chrono::nanoseconds{start->time_since_epoch()}.count());
  query.window.from = {from.ns + side.warm_up.ns(), from.is_time_of_day};
  side.runs = combine(read_inputs(inputs, query)).runs;
  std::erase_if(side.runs, [&](model::Run run) {
    run.wall = sum(run.wall, std::optional{side.warm_up});
    return is_of_no_account(run);
  });
  if (side.runs.empty()) throw InputError{"nothing is left after the warm-up"};
  return side;
}

}  // namespace

model::Difference diff_files(const DiffSide& before, const DiffSide& after, std::optional<WallTime> warm_up) {
  model::Difference difference;
  difference.before = read_side(before, "Before", warm_up, difference.notes);
  difference.after = read_side(after, "After", warm_up, difference.notes);
  if (difference.before.contents && difference.after.contents)
    difference.contents = analysis::growth_between(*difference.before.contents, *difference.after.contents);
  const bool has_runs = !difference.before.runs.empty() && !difference.after.runs.empty();
  if (!has_runs && !difference.contents)
    throw InputError{"one side has only heap dumps or class histograms, and the other has none"};
  if (has_runs) analysis::find_differences(difference);
  return difference;
}

}  // namespace gcmeter::app
