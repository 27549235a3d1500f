#include "app/compare/tune.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "analysis/merge/add_up.hpp"
#include "analysis/tune/search.hpp"
#include "analysis/tune/trial_figures.hpp"
#include "app/compare/search_space.hpp"
#include "app/compare/trial.hpp"
#include "app/launch/loaded_server.hpp"
#include "app/launch/marked_command.hpp"
#include "app/or_throw.hpp"
#include "core/text.hpp"
#include "model/sizes.hpp"
#include "model/vocabulary.hpp"
#include "runtimes/hotspot/advice.hpp"
#include "runtimes/hotspot/java_command.hpp"
#include "sources/jdk_home.hpp"
#include "sources/proc/cgroup.hpp"

namespace gcmeter::app {
namespace {

namespace hotspot = runtimes::hotspot;

constexpr std::string_view how_to_mark = "Mark their place with {options}, as in JAVA_OPTS={options} ./start.sh";

/// A JVM that we starve is to end at once, and set off none of the user's dumps and hooks. ":=" empties a list.
constexpr auto quiet_exit_options =
    std::to_array<const char*>({"-XX:+ExitOnOutOfMemoryError", "-XX:-CrashOnOutOfMemoryError",
                                "-XX:-HeapDumpOnOutOfMemoryError", "-XX:OnOutOfMemoryError:="});

bool did_not_start(const model::Run& jvm) {
  return std::ranges::count(jvm.warnings, "jvm_not_started", &model::Warning::code) > 0;
}

/// How many did not start or did not exit in order. A pipe or a script may hide that from the command's status.
std::ptrdiff_t lost_jvms(std::span<const model::Run> jvms) {
  return std::ranges::count_if(jvms, [](const model::Run& jvm) {
    return did_not_start(jvm) || jvm.ending == model::Ending::killed || jvm.ending == model::Ending::killed_for_memory;
  });
}

/// Shenandoah logs only the sum of its pacing, and by default holds a thread for up to 10 ms at a time. A goal on
/// pauses has to allow for stalls of that length.
void split_pacing(model::Run& run) {
  constexpr WallTime longest_delay{std::chrono::milliseconds{10}};
  if (run.subject.collector != model::Collector::shenandoah || !run.stalls || run.stalls->max) return;
  run.stalls->max = std::min(WallTime::from_ns(run.stalls->total.ns()), longest_delay);
  run.stalls->count = 1 + (run.stalls->total.ns() / longest_delay.ns());
}

/// Empty if the run has the candidate's heap and collector.
std::string what_overrode(const model::Candidate& candidate, const model::Run& run) {
  constexpr std::int64_t rounding = 32 * model::mebibyte;
  if (const auto heap = run.settings.max_heap;
      candidate.heap > 0 && heap && std::abs(*heap - candidate.heap) > rounding + (candidate.heap / 8))
    return fmt::format("asked for a heap of {}, and the JVM had {}", core::size_text(candidate.heap),
                       core::size_text(*heap));
  if (const auto collector = run.subject.collector;
      candidate.heap > 0 && collector && !candidate.family.starts_with(model::title_of(*collector)))
    return fmt::format("asked for {}, and the JVM used {}", candidate.family, model::title_of(*collector));
  return "";
}

class CommandLaboratory : public analysis::Laboratory {
 public:
  CommandLaboratory(std::vector<std::string> command, model::Tuning& tuning, const TuneHooks& hooks)
      : command_{std::move(command)}, tuning_{tuning}, hooks_{hooks} {}

  WallTime elapsed() const override { return WallTime{Clock::now() - began_}; }

  /// The command as given, with all the logging that findings need. Nothing if a signal interrupted it.
  std::optional<model::Run> survey() {
    const sources::LogSyntax syntax = core::base_name(command_[0]).starts_with("java")
                                          ? sources::log_syntax_of(command_[0])
                                          : sources::LogSyntax::unknown;
    logging_ = {Logging::Reach::marks, false, syntax == sources::LogSyntax::legacy};
    if (syntax == sources::LogSyntax::unknown) logging_.reach = Logging::Reach::none;
    auto jvm = run_as_given();
    if (jvm && logging_.reach == Logging::Reach::none) {
      logging_ = {Logging::Reach::marks, false, hotspot::jvm_of(*jvm).is_legacy()};
      jvm = run_as_given();
    }
    logging_.light = true;
    return jvm;
  }

  bool run(model::TuneTrial& trial, WallTime timeout) override {
    std::vector<std::string> options = trial.candidate.options;
    const bool may_starve = trial.candidate.heap > 0;
    if (may_starve) options.insert(options.end(), quiet_exit_options.begin(), quiet_exit_options.end());
    options.emplace_back(hotspot::trial_marker);
    const auto tick = [&] { hooks_.on_progress(trial, tuning_.trials.size() + 1, tuning_.request.budget - elapsed()); };
    const Trial result = or_throw(run_trial(with_options(command_, options, logging_.reach == Logging::Reach::marks),
                                            logging_, tuning_.request.load, std::chrono::nanoseconds{timeout.ns()},
                                            {hooks_.to_json, tick, std::chrono::milliseconds{200}}));
    tuning_.signal = result.interrupted_by;
    if (tuning_.signal) return false;

    const model::Profile profile = result.profile.value_or(model::Profile{});
    jvms_.clear();
    std::ranges::copy_if(profile.runs, std::back_inserter(jvms_), [](const model::Run& run) {
      return run.subject.options && std::ranges::count(*run.subject.options, hotspot::trial_marker) > 0;
    });
    for (const model::Run& jvm : jvms_) {
      if (const std::string what = what_overrode(trial.candidate, jvm); !what.empty())
        throw InputError{
            "our options did not take effect: gcmeter {}. An option that comes later overrides them, such as one in a "
            "script, an argument file or _JAVA_OPTIONS",
            what};
    }
    if (const auto& failed = result.failure) {
      trial.failure = failed->reason == "exit status 3" && may_starve ? "out of memory" : failed->reason;
      last_output_ = failed->last_output;
    } else if (jvms_.empty()) {
      trial.failure = profile.runs.empty() ? "it started no JVM" : "no JVM got the options";
    } else if (may_starve ? lost_jvms(jvms_) > lost_as_given_ : std::ranges::all_of(jvms_, did_not_start)) {
      trial.failure = "its JVM died";
    } else {
      if (!may_starve) lost_as_given_ = std::max(lost_as_given_, lost_jvms(jvms_));
      model::Run counted = analysis::add_up(jvms_).total;
      counted.wall = profile.total.wall;
      counted.load = profile.total.load;
      split_pacing(counted);
      trial.sample = analysis::sample_with_all_delays(counted);
      // A throughput is a better measure of the work than what it allocated.
      if (!trial.sample.contains("throughput")) trial.work = analysis::work_of(jvms_);
    }
    return true;
  }

  WallTime first_wall;

 private:
  std::optional<model::Run> run_as_given() {
    model::TuneTrial trial;
    const WallTime began = elapsed();
    if (!run(trial, tuning_.request.budget - elapsed())) return std::nullopt;
    if (trial.failure == "timed out")
      throw InputError{
          "the {} did not end within the budget. It has to end by itself{}, and --budget has to allow for some 40 runs",
          tuning_.request.load ? "load" : "command", tuning_.request.load ? "" : ", or be a server with --load"};
    if (trial.failure == "no JVM got the options")
      throw InputError{
          "the command started a JVM, but not with the options that stand for {}. Check that it passes them on",
          options_mark};
    if (trial.failure)
      throw InputError{
          "the command fails as given: {}{}{}", *trial.failure,
          last_output_.empty() ? "" : ". It last printed: ", last_output_.substr(last_output_.rfind('\n') + 1)};
    first_wall = tuning_.request.load
                     ? elapsed() - began
                     : WallTime::from_ns(std::llround(model::value_in(trial.sample, "wall").value_or(0)));
    tuning_.trials.push_back(trial);
    return *std::ranges::max_element(jvms_, {}, &model::Run::peak_rss_bytes);
  }

  std::vector<std::string> command_;
  model::Tuning& tuning_;
  const TuneHooks& hooks_;
  Instant began_ = Clock::now();
  Logging logging_;
  std::vector<model::Run> jvms_;      ///< Those of the last trial that got our options.
  std::ptrdiff_t lost_as_given_ = 0;  ///< A script may kill its own server.
  std::string last_output_;
};

}  // namespace

model::Tuning tune(std::vector<std::string> typed, const model::TuneRequest& request, const TuneHooks& hooks) {
  std::vector<std::string> command = marked(std::move(typed));
  if (!has_mark(command))
    throw InputError{"{} is not java, so it is not known where a JVM's options go. {}", command.front(), how_to_mark};
  or_throw(check_input());
  if (request.load) or_throw(check_load(*request.load));
  hooks.on_start();
  catch_interrupts();
  model::Tuning tuning{.request = request};
  CommandLaboratory laboratory{std::move(command), tuning, hooks};
  if (const auto jvm = laboratory.survey()) {
    for (const model::Budget& goal : request.goals) {
      if (!tuning.trials.back().sample.contains(goal.metric->name))
        throw InputError{"the command has no {}, which needs {}", goal.metric->name, goal.metric->needs};
    }
    tuning.program = jvm->subject.name.value_or("");
    if (const auto collector = jvm->subject.collector)
      tuning.present = {std::string{model::title_of(*collector)}, jvm->settings.max_heap.value_or(0)};
    analysis::search(space_for(*jvm, request, sources::proc::free_memory()), laboratory.first_wall, laboratory, tuning);
  }
  return tuning;
}

}  // namespace gcmeter::app
