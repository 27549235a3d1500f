#include "app/compare/sweep.hpp"

#include <unistd.h>

#include <algorithm>
#include <cctype>
#include <filesystem>
#include <numeric>
#include <random>

#include "analysis/compare/ranking.hpp"
#include "app/compare/trial.hpp"
#include "app/files/output_file.hpp"
#include "app/launch/loaded_server.hpp"
#include "app/or_throw.hpp"
#include "runtimes/hotspot/options.hpp"
#include "sources/file.hpp"

namespace gcmeter::app {
namespace {

namespace fs = std::filesystem;

constexpr int most_repeats = 2;

/// Makes the folder of --save if need be. Returns whether it has files already.
bool claim_folder(const std::string& folder) {
  std::error_code error;
  fs::create_directories(folder, error);
  if (error || ::access(folder.c_str(), W_OK) != 0)
    throw InputError{"cannot save in {}: {}", folder, error ? error.message() : sources::last_error()};
  return !fs::is_empty(folder, error);
}

/// Saves a run under a name that no file has yet. `number` counts configurations from 1.
Result<void> save_run(const fs::path& folder, std::size_t number, const model::Configuration& configuration,
                      std::string_view document) {
  std::string stem = fmt::format("{:02}", number);
  if (!configuration.name.empty()) stem += '-' + configuration.name;
  for (const auto& [name, value] : configuration.parameters) stem += '-' + value;
  stem.resize(std::min<std::size_t>(stem.size(), 120));
  std::ranges::replace_if(stem, [](unsigned char c) { return std::isalnum(c) == 0 && c != '-' && c != '.'; }, '_');
  fs::path path;
  std::error_code error;
  for (std::size_t run = configuration.samples.size() + 1; path.empty() || fs::exists(path, error); ++run)
    path = folder / fmt::format("{}-run{:02}{}.json", stem, run, configuration.failure ? ".failed" : "");
  return OutputFile::claim(path).and_then([&](OutputFile file) { return file.publish(document); });
}

class Sweep {
 public:
  Sweep(model::Comparison& comparison, const SweepOptions& options)
      : comparison_{comparison}, options_{options}, spent_(comparison.configurations.size()) {}

  SweepEnd run() {
    std::vector<std::size_t> order(spent_.size());
    std::iota(order.begin(), order.end(), 0);
    std::mt19937 random{std::random_device{}()};
    for (std::int64_t round = 1 - comparison_.warmup; round <= comparison_.runs; ++round) {
      std::ranges::shuffle(order, random);
      for (const std::size_t index : order) {
        if (comparison_.configurations[index].failure) continue;
        if (SweepEnd end = run_one(index, round); end.signal || end.error) return end;
      }
    }
    return {};
  }

 private:
  struct Spent {
    std::int64_t runs = 0;
    Span time{};
  };

  /// A configuration that has not run yet is taken to be like the average.
  SweepProgress progress(std::size_t running, std::int64_t round, Span into_run) const {
    SweepProgress progress{.round = round, .running = &comparison_.configurations[running]};
    Span time{};
    for (const Spent& spent : spent_) {
      progress.done += spent.runs;
      time += spent.time;
    }
    progress.total = progress.done;
    Span left{};
    for (std::size_t i = 0; i < spent_.size(); ++i) {
      if (comparison_.configurations[i].failure) continue;
      const std::int64_t runs_left = comparison_.warmup + comparison_.runs - spent_[i].runs;
      const Span each =
          spent_[i].runs > 0 ? spent_[i].time / spent_[i].runs : time / std::max<std::int64_t>(progress.done, 1);
      progress.total += runs_left;
      left += runs_left * each - (i == running ? std::min(each, into_run) : Span{});
    }
    if (progress.done > 0) progress.left = left;
    return progress;
  }

  SweepEnd run_one(std::size_t index, std::int64_t round) {
    model::Configuration& configuration = comparison_.configurations[index];
    const Instant began = Clock::now();
    const auto tick = [&] { options_.on_progress(progress(index, round, Clock::now() - began)); };
    const Logging logging{options_.log_children ? Logging::Reach::children : Logging::Reach::command, true};
    auto trial = run_trial(configuration.words, logging, options_.load, options_.timeout, {options_.to_json, tick});
    // A run in which gcmeter was held up is measured again, since one such run makes its figures unknown.
    const auto was_held_up = [](const auto& each) {
      const auto& profile = each.profile;
      return !each.failure && profile && model::may_lack_a_jvm(profile->total);
    };
    for (int again = 0; again < most_repeats && round >= 1 && trial && was_held_up(*trial); ++again)
      trial = run_trial(configuration.words, logging, options_.load, options_.timeout, {options_.to_json, tick});
    if (!trial) return {.error = trial.error()};
    if (trial->interrupted_by) return {.signal = trial->interrupted_by};
    spent_[index] = {spent_[index].runs + 1, spent_[index].time + (Clock::now() - began)};
    configuration.failure = trial->failure;
    if (round < 1 || !trial->profile) return {};
    model::Profile profile = std::move(trial->profile).value_or(model::Profile{});
    profile.parameters = configuration.parameters;
    profile.saved_by = {start_time_, static_cast<std::int64_t>(index) + 1};
    if (configuration.failure && profile.command) profile.command->failure = configuration.failure->reason;
    const auto& folder = options_.save_folder;
    const auto saved = folder ? save_run(*folder, index + 1, configuration, options_.to_json(profile)) : Result<void>{};
    if (!trial->failure) add_sample(configuration, profile.total);
    return saved ? SweepEnd{} : SweepEnd{.error = saved.error()};
  }

  void add_sample(model::Configuration& configuration, const model::Run& run) {
    configuration.samples.push_back(model::sample_of(run));
    configuration.subject = run.subject;
    configuration.heap_bytes = runtimes::hotspot::given_number(run, "MaxHeapSize");
    if (run.subject.runtime == model::Runtime::hotspot)
      configuration.has_log = std::ranges::count(run.sources, model::SourceKind::gclog, &model::Source::kind) > 0;
    configuration.may_lack_a_jvm |= model::may_lack_a_jvm(run);
    comparison_.cpus = std::max(comparison_.cpus, run.cpus);
  }

  model::Comparison& comparison_;
  const SweepOptions& options_;
  std::vector<Spent> spent_;
  std::chrono::system_clock::time_point start_time_ = std::chrono::system_clock::now();
};

}  // namespace

SweepEnd sweep(model::Comparison& comparison, const SweepOptions& options) {
  or_throw(check_input());
  if (options.save_folder && claim_folder(*options.save_folder))
    comparison.notes.emplace_back(
        "The folder of --save had files already. They are kept, and `gcmeter check` counts only the new ones.");
  if (options.load) or_throw(check_load(*options.load));
  comparison.is_under_load = options.load.has_value();
  catch_interrupts();
  SweepEnd end = Sweep{comparison, options}.run();
  comparison.interrupted = end.signal || end.error;
  analysis::conclude(comparison);
  return end;
}

}  // namespace gcmeter::app
