#include <fmt/format.h>

#include <algorithm>
#include <filesystem>

#include "analysis/compare/difference.hpp"
#include "analysis/compare/setup.hpp"
#include "analysis/merge/snapshots.hpp"
#include "analysis/requests/join.hpp"
#include "app/files/read_files.hpp"
#include "app/files/recorded_files.hpp"
#include "app/files/report_inputs.hpp"
#include "model/sums.hpp"

namespace gcmeter::app {
namespace {

constexpr std::size_t points_in_a_diff = 1000;

/// Reads the files of one side whole, and again without the warm-up if that is asked for.
class SideReader {
 public:
  SideReader(const DiffSide& given, std::string_view name, bool tracks_stops, std::vector<std::string>& notes)
      : name_{name}, query_{given.query}, notes_{notes} {
    std::vector<model::Warning> warnings;
    inputs_ = sources::input::find_inputs(files_at(given.paths), warnings);
    query_.timeline_points = points_in_a_diff;
    query_.tracks_stops = tracks_stops;
    choose_recorded_files(inputs_, query_, warnings);
    FileContents contents = read_inputs(inputs_, query_);
    has_only_sums_ =
        std::ranges::count(contents.runs, analysis::RecordedRun::From::summary, &analysis::RecordedRun::from) > 0;
    model::Profile whole = combine(std::move(contents));
    for (const std::string& path : given.paths) side.files.push_back(last_two_parts(path));
    side.contents = whole.total.contents;
    if (whole.total.contents && !whole.total.wall) return;
    append_new(warnings, whole.total.warnings);
    for (const model::Warning& warning : warnings) {
      if (model::NoteKind::traits_of(warning).concerns_a_gate)
        notes.push_back(fmt::format("{}: {}", name, warning.message));
    }
    ended_by_itself = whole.command && whole.command->exit_status == 0 && whole.total.load.empty();
    side.findings = whole.total.diagnosis.findings;
    side.requests = whole.total.requests;
    side.ran_out_of_memory = whole.total.out_of_memory && whole.total.out_of_memory->is_sure();
    keep_runs(whole.runs.empty() ? std::vector{whole.total} : std::move(whole.runs));
  }

  void leave_out_warm_up(std::optional<WallTime> given) {
    side.warm_up = given.value_or(analysis::usual_warm_up(side.runs));
    if (side.warm_up >= longest_) throw InputError{"the warm-up is longer than the runs"};
    if (side.warm_up == WallTime{}) return;
    if (has_only_sums_) {
      notes_.push_back(fmt::format(
          "{}: a profile's quantiles, account and phases are those of its whole run, warm-up included.", name_));
      return;
    }
    // The warm-up counts from --from, or from the start of the longest run if that is later than the date.
    model::Window::Edge from = query_.window.from.value_or(model::Window::Edge{});
    if (const auto start = std::ranges::max(side.runs, {}, &model::Run::wall).start_time; start && from.is_time_of_day)
      from.ns = std::max(from.ns, std::chrono::nanoseconds{start->time_since_epoch()}.count());
    query_.window.from = {from.ns + side.warm_up.ns(), from.is_time_of_day};
    side.runs = combine(read_inputs(inputs_, query_)).runs;
    std::erase_if(side.runs, [this](const model::Run& run) { return is_of_no_account(run, side.warm_up); });
    if (side.runs.empty()) throw InputError{"nothing is left after the warm-up"};
  }

  void add_requests(const model::RequestLog& log) {
    side.requests = analysis::requests_during(side.runs, log);
    if (!side.requests) throw InputError{"{}: none of the requests is from the time of its runs", name_};
  }

  model::Difference::Side side;
  bool ended_by_itself = false;

 private:
  /// Both sides may well be called gc.log, and a whole path says more of a machine than a shared page should.
  static std::string last_two_parts(std::string_view path) {
    const std::filesystem::path whole = std::filesystem::path{path}.lexically_normal();
    return whole.parent_path().filename() / whole.filename();
  }

  /// A launcher's short JVM, or a start that failed, says nothing of the service.
  bool is_of_no_account(const model::Run& run, WallTime left_out) const {
    return run.may_repeat || !run.wall || 10 * (*run.wall + left_out).ns() < longest_.ns();
  }

  void keep_runs(std::vector<model::Run> runs) {
    longest_ = std::ranges::max(runs, {}, &model::Run::wall).wall.value_or(WallTime{});
    const std::size_t dropped = std::erase_if(runs, [this](const auto& run) { return is_of_no_account(run, {}); });
    if (longest_ == WallTime{} || runs.empty())
      throw InputError{
          "the files of --{} show no wall time, so they have no rates. A log needs time stamps, and must be of JVMs "
          "that can be told apart",
          name_ == "Before" ? "before" : "after"};
    if (dropped > 0)
      notes_.push_back(
          fmt::format("{}: {} of the runs are left out, as repeats or for being under a tenth as long as the longest.",
                      name_, dropped));
    side.runs = std::move(runs);
  }

  std::string_view name_;
  model::Query query_;
  std::vector<std::string>& notes_;
  std::vector<sources::input::Input> inputs_;
  bool has_only_sums_ = false;
  WallTime longest_;
};

}  // namespace

model::Difference diff_files(const DiffSide& before, const DiffSide& after, const DiffRequest& request) {
  model::Difference difference;
  const auto log = request.requests.paths.empty() ? std::nullopt : std::optional{read_requests(request.requests)};
  SideReader first{before, "Before", log.has_value(), difference.notes};
  SideReader second{after, "After", log.has_value(), difference.notes};
  const bool has_runs = !first.side.runs.empty() && !second.side.runs.empty();
  if (has_runs) {
    const bool may_be_jobs = !request.warm_up && !log && !first.side.requests && before.query.window.is_all();
    difference.are_jobs =
        request.is_job || (may_be_jobs && analysis::did_the_same_job(first.side.runs, second.side.runs,
                                                                     first.ended_by_itself && second.ended_by_itself));
    for (SideReader* reader : {&first, &second}) {
      if (!difference.are_jobs) reader->leave_out_warm_up(request.warm_up);
      if (log) reader->add_requests(*log);
    }
  }
  if (log) append_new(difference.notes, log->notes);
  difference.before = std::move(first.side);
  difference.after = std::move(second.side);
  if (difference.before.contents && difference.after.contents)
    difference.contents = analysis::growth_between(*difference.before.contents, *difference.after.contents);
  if (!has_runs && !difference.contents)
    throw InputError{"one side has only heap dumps or class histograms, and the other has none"};
  if (has_runs) analysis::find_differences(difference);
  return difference;
}

}  // namespace gcmeter::app
