#include "app/launch/descendants.hpp"

#include <sys/resource.h>
#include <sys/wait.h>

#include <algorithm>
#include <csignal>

#include "analysis/live/live_run.hpp"
#include "runtimes/runtime.hpp"
#include "runtimes/thread_groups.hpp"

namespace gcmeter::app {
namespace {

const model::NoteKind children_unknown_note{
    "children_unknown",
    "The kernel does not list the children of a process. Run `java` itself, or use `stat`.",
    "This kernel does not list a process's children (CONFIG_PROC_CHILDREN), so JVMs behind a launcher are missed. Run "
    "java itself, or use `gcmeter stat PID`.",
    {.may_hide_a_jvm = true}};
const model::NoteKind process_missed_note{
    "process_missed",
    "A process of the command could not be read, or gcmeter was held up for long enough to miss a JVM. Measure again "
    "on a quieter machine.",
    "gcmeter was held up for {delay_ns}, and did not see {unseen_cpu_ns} of the command's CPU. A JVM, or the end of "
    "one, may be missing from these figures.",
    {.may_hide_a_jvm = true}};
const model::NoteKind still_running_note{"still_running", "A JVM outlived the command. Measure the rest with `stat`.",
                                         "Process {pid} was still running when the command ended, and its figures stop "
                                         "there. `gcmeter stat {pid}` measures it from here."};

}  // namespace

namespace proc = sources::proc;

Descendants::Descendants(proc::Process self, std::span<const model::GroupRule> rules, const PrivateLogs* logs,
                         const model::Query* polled)
    : self_{std::move(self)}, rules_{rules}, logs_{logs}, polled_{polled} {
  if (const auto inherited = self_.children()) {
    ignored_.insert(inherited->begin(), inherited->end());
  } else {
    warnings_.push_back(children_unknown_note());
  }
}

void Descendants::add_command(int pid, Instant started) {
  command_start_ = poll_due_ = started;
  add(pid, started);
}

void Descendants::add(int pid, std::optional<Instant> started) {
  auto process = proc::Process::open(pid);
  if (!process) {
    // Most often it has just ended, which is no news.
    if (!proc::process_clock(pid) || process_missed_note.is_among(warnings_)) return;
    warnings_.push_back(process_missed_note.worded("A process of the command was not measured: {reason}.",
                                                   {{"reason", process.error()}}));
    return;
  }
  const Instant start = started.value_or(std::max(process->started(), command_start_));
  ProcessWatch watch{std::move(*process), start, rules_};
  if (polled_) {
    watch.allow_reading_memory();
    watch.split_memory({.depth = ResidentWatch::Depth::split});
    watch.poll_stops(*polled_, logs_ != nullptr);
  }
  nodes_.try_emplace(pid, Node{.watch = std::move(watch), .found_at = Clock::now()});
  ++seen_;
}

void Descendants::adopt(const std::vector<int>& pids) {
  for (const int pid : pids) {
    if (!nodes_.contains(pid) && !ignores(pid)) add(pid, std::nullopt);
  }
}

void Descendants::adopt_orphans() {
  adopt(self_.children().value_or(std::vector<int>{}));
}

std::vector<int> Descendants::children() const {
  std::vector<int> pids = self_.children().value_or(std::vector<int>{});
  std::erase_if(pids, [this](int pid) { return ignores(pid); });
  return pids;
}

bool Descendants::kill_children() const {
  return std::ranges::count_if(children(), [](int pid) { return ::kill(pid, SIGKILL) == 0; }) > 0;
}

void Descendants::follow_log(Node& node) const {
  if (!logs_ || node.log || !node.watch.identity().jvm) return;
  node.log_origin = node.watch.window_start();
  node.log = logs_->follow(node.watch.identity(), node.log_origin);
  if (window_ == Window::awaited) node.log->start_window_at({std::chrono::nanoseconds{std::chrono::years{10}}.count()});
}

void Descendants::open_window() {
  adopt_orphans();
  runs_.clear();
  for (auto& [pid, node] : nodes_) {
    if (node.ended || !node.watch.sample_fully()) continue;
    follow_log(node);
    if (node.log) node.log->catch_up();
    node.watch.sample_fully();
    node.watch.next_window();
    if (node.log) node.log->start_window_at({Span{node.watch.window_start() - node.log_origin}.count()});
  }
  window_ = Window::open;
}

void Descendants::poll(Node& node, Instant now) {
  if (!node.watch.sample()) {
    node.watch.read_final_cpu();
    node.ended = true;
    return;
  }
  node.next_sample = node.watch.next_sample();
  follow_log(node);
  // A JVM opens its log as it starts.
  if (node.log && !node.log->was_found() && now - node.watch.window_start() > std::chrono::milliseconds{500})
    node.watch.expect_no_log();
  if (now < node.next_search) return;
  adopt(node.watch.children());
  // A script is searched at every sample. Searching a JVM opens a file for most of its threads.
  const std::size_t threads = node.watch.thread_count();
  node.next_search = threads > 1 ? now + survey_interval(now - node.found_at, threads) / 4 : now;
}

Instant Descendants::poll() {
  const Instant now = Clock::now();
  longest_delay_ = std::max(longest_delay_, now - poll_due_);
  // A child that a script starts and leaves between two looks is never seen under it, so orphans are sought as often.
  const bool has_script =
      std::ranges::any_of(nodes_, [](const auto& entry) { return entry.second.watch.thread_count() <= 1; });
  if (has_script || now >= next_orphan_search_) {
    adopt_orphans();
    next_orphan_search_ = now + longest_interval;
  }
  for (auto entry = nodes_.begin(); entry != nodes_.end();) {
    Node& node = entry->second;
    if (!node.ended && now >= node.next_sample) poll(node, now);
    // A process stays until it is reaped, or its parent would report it as new.
    if (node.ended && node.watch.process().thread_count() == 0) {
      record(node, false);
      node.watch.close_counters();
      entry = nodes_.erase(entry);
      next_orphan_search_ = now;
    } else {
      ++entry;
    }
  }
  // gcmeter may also be held up in the middle of a look.
  longest_delay_ = std::max(longest_delay_, Clock::now() - now);
  poll_due_ = now + longest_interval;
  for (const auto& [pid, node] : nodes_) {
    if (!node.ended) poll_due_ = std::min(poll_due_, node.next_sample);
  }
  // One log that is behind is enough for this turn, and the turns go round.
  for (auto entry = nodes_.upper_bound(last_behind_); entry != nodes_.end(); ++entry) {
    if (!entry->second.log || !entry->second.log->poll()) continue;
    last_behind_ = entry->first;
    return poll_due_ = Clock::now();
  }
  if (std::exchange(last_behind_, 0) != 0) poll_due_ = Clock::now();
  return poll_due_;
}

std::optional<Descendants::Reaped> Descendants::reap_one() {
  siginfo_t child{};
  // The clock of a process can be read until it is reaped, so look first.
  if (::waitid(P_ALL, 0, &child, WEXITED | WNOHANG | WNOWAIT) != 0 || child.si_pid == 0) return std::nullopt;
  if (const auto entry = nodes_.find(child.si_pid); entry != nodes_.end()) {
    entry->second.watch.read_final_cpu();
    entry->second.ended = true;
  }
  int status = 0;
  rusage usage{};
  ::wait4(child.si_pid, &status, 0, &usage);
  const auto signal = WIFSIGNALED(status) ? std::optional{WTERMSIG(status)} : std::nullopt;
  const core::CpuTime cpu{std::chrono::seconds{usage.ru_utime.tv_sec + usage.ru_stime.tv_sec} +
                          std::chrono::microseconds{usage.ru_utime.tv_usec + usage.ru_stime.tv_usec}};
  return Reaped{child.si_pid, signal ? 128 + *signal : WEXITSTATUS(status), signal, cpu, usage.ru_maxrss * 1024};
}

void Descendants::record(Node& node, bool is_running) {
  const model::Observation seen = node.watch.observe();
  if (node.ended) cpu_of_ended_ += seen.process_cpu;
  if (!runtimes::is_known_runtime(seen) && !runtimes::matches_any(rules_, seen.threads)) return;
  model::MeasuredRun& run = runs_.emplace_back(analysis::live_run(seen, rules_));
  const bool is_whole_life = window_ == Window::whole_life;
  if (is_running && is_whole_life) run.warnings.push_back(still_running_note({{"pid", seen.identity.pid}}));
  follow_log(node);
  if (node.log) logs_->add_to(run, *node.log, {is_whole_life, is_running && is_whole_life});
  node.watch.add_stops_to(run, is_running);
  node.watch.add_memory_to(run);
}

void Descendants::warn_of_unseen(core::CpuTime command_cpu) {
  constexpr core::CpuTime least_of_a_jvm{std::chrono::milliseconds{20}};
  const core::CpuTime unseen = command_cpu - cpu_of_ended_;
  if (longest_delay_ < longest_safe_delay || unseen < least_of_a_jvm || unseen.ns() < command_cpu.ns() / 100) return;
  warnings_.push_back(process_missed_note({{"delay_ns", longest_delay_.count()}, {"unseen_cpu_ns", unseen.ns()}}));
}

std::vector<model::MeasuredRun> Descendants::finish(core::CpuTime command_cpu) {
  longest_delay_ = std::max(longest_delay_, Clock::now() - poll_due_);
  adopt_orphans();
  for (auto& [pid, node] : nodes_) record(node, !node.ended && node.watch.sample_fully());
  nodes_.clear();
  warn_of_unseen(command_cpu);
  std::ranges::sort(runs_, {}, &model::Run::start_time);
  return std::move(runs_);
}

}  // namespace gcmeter::app
