#include "sources/polled/replay.hpp"

#include <algorithm>
#include <cmath>

#include "core/groups.hpp"
#include "model/vocabulary.hpp"
#include "sources/polled/resident_event.hpp"

namespace gcmeter::sources::polled {
namespace {

const model::NoteKind stops_merged_note{
    "stops_merged",
    "Several stops fell between two readings of the counters, so that only their sum is known. Give the JVM a log to "
    "see each.",
    "{count} stops fell between two readings of the counters with others. Their sum is right, and each counts with "
    "their mean."};

const model::NoteKind stop_unfinished_note{
    "stop_unfinished",
    "A stop had not ended when the JVM did, or when it was last read. Take that stop's length as a lower bound.",
    "A stop had lasted {stopped_ns} when it was last seen, and had not ended. It counts with that length."};

const model::NoteKind record_interrupted_note{
    "record_interrupted",
    "The recorder missed a part of a JVM's time, because it was not running or could not write. Check its disk and its "
    "service.",
    "The record of this JVM has gaps of {missed_ns} in all. The figures are those of the rest of its time.",
    {.concerns_a_gate = true}};

constexpr std::size_t most_cpu_groups = 64;

std::int64_t bytes_in(std::int64_t kibibytes) {
  return std::min(kibibytes, std::int64_t{1} << 40) * 1024;
}

model::Sizes sizes_in(std::int64_t before, std::int64_t after, std::int64_t capacity) {
  return {bytes_in(before), bytes_in(after), capacity > 0 ? std::optional{bytes_in(capacity)} : std::nullopt};
}

template <class Time>
Time part_of(std::int64_t ns, double share) {
  return Time::from_ns(std::llround(static_cast<double>(ns) * share));
}

}  // namespace

model::Stamp Replay::stamp(std::int64_t uptime) const {
  return {uptime, origin_epoch_ns_ ? std::optional{*origin_epoch_ns_ + uptime} : std::nullopt};
}

void Replay::on_time(std::int64_t uptime) {
  if (!first_uptime_) first_uptime_ = uptime;
  sink_.on_time(stamp(uptime));
}

void Replay::on_gap(std::int64_t from, std::int64_t to) {
  close_open_stop();
  sink_.on_gap();
  if (sink_.covers(stamp(from)) || sink_.covers(stamp(to))) missed_ns_ += to - from;
}

void Replay::add(const model::polled::Event& event) {
  std::visit([this](const auto& each) { this->take(each); }, event);
}

void Replay::add_heap(const model::polled::Pause& pause, const model::PauseEvent& event) {
  using enum model::Pool;
  model::CollectionDetail detail;
  const model::Sizes young = sizes_in(pause.eden_before, pause.eden_after, pause.eden_capacity);
  const model::Sizes survived = sizes_in(pause.survivor_before, pause.survivor_after, pause.survivor_capacity);
  const model::Sizes tenured = sizes_in(pause.old_before, pause.old_after, pause.old_capacity);
  detail[eden] = young;
  detail[survivor] = survived;
  detail[old] = tenured;
  // Metaspace's counter is updated only in collections, so its last reading stands in for the size before this one.
  if (const std::int64_t before = std::exchange(last_metaspace_, pause.metaspace); pause.metaspace > 0)
    detail[metaspace] = sizes_in(std::max(before, pause.metaspace), pause.metaspace, pause.metaspace_capacity);
  if (pause.tenuring_threshold > 0 && pause.tenuring_threshold <= 16)
    detail.tenuring_threshold = pause.tenuring_threshold;
  if (pause.follows_unseen) sink_.on_collections_missing();
  const std::int64_t after = young.after + survived.after + tenured.after;
  sink_.on_heap({.end = event.end,
                 .before = std::max(young.before + survived.before + tenured.before, after),
                 .after = after,
                 .capacity = bytes_in(pause.capacity),
                 .whole = pause.is_full || pause.is_mixed,
                 .is_full = pause.is_full,
                 .is_mixed = pause.is_mixed,
                 .trigger = event.trigger,
                 .paused = event.duration,
                 .detail = &detail});
  if (!pause.is_full && !pause.is_mixed)
    sink_.on_flow(event.end, model::Flow::promoted, std::max<std::int64_t>(tenured.after - tenured.before, 0));
}

void Replay::take(const model::polled::Pause& pause) {
  const model::PauseEvent event{.end = stamp(pause.start + pause.duration),
                                .duration = WallTime::from_ns(pause.duration),
                                .name = names_.intern(pause.name),
                                .trigger = name_of(pause.trigger),
                                .is_full = pause.is_full,
                                .ends_marking = pause.ends_marking};
  sink_.on_time(event.end);
  sink_.on_pause(event);
  const model::PhaseRow row{.name = event.name, .net = event.duration};
  sink_.on_phases({.end = event.end, .rows = {&row, 1}, .trigger = event.trigger});
  if (pause.is_collection && event.trigger) sink_.on_collection(event.end, event.trigger);
  if (pause.capacity > 0) add_heap(pause, event);
  if (!sink_.covers(event.end)) return;
  last_resort_.add(pause);
  merged_ += pause.is_mean ? 1 : 0;
  merged_in_a_row_ = pause.is_mean ? merged_in_a_row_ + event.duration : WallTime{};
  most_merged_ = std::max(most_merged_, merged_in_a_row_);
  longest_ = std::max(longest_, event.duration);
}

void Replay::take(const model::polled::Waits& waits) {
  const auto known = [](bool is_known, std::int64_t ns) {
    return is_known ? std::optional{WorkerTime::from_ns(ns)} : std::nullopt;
  };
  next_scheduling_ = std::make_shared<model::Scheduling>(
      model::Scheduling{.window = WallTime::from_ns(waits.duration),
                        .workers = waits.workers,
                        .cpu = CpuTime::from_ns(waits.cpu),
                        .run_queue = known(waits.has_run_queue, waits.run_queue),
                        .throttled = known(waits.has_throttled || waits.throttled > 0, waits.throttled),
                        .stolen = known(waits.stolen > 0, waits.stolen)});
}

void Replay::take(const model::polled::Stop& stop) {
  constexpr std::int64_t worth_a_note_ns = 2'000'000;
  open_stop_.reset();
  model::StopEvent event{.end = stamp(stop.start + stop.duration),
                         .stopped = WallTime::from_ns(stop.duration),
                         .reach = WallTime::from_ns(std::min(stop.reach, stop.duration)),
                         .scheduling = std::exchange(next_scheduling_, nullptr)};
  if (stop.leeway > 0) event.leeway = WallTime::from_ns(stop.leeway);
  if (!stop.late_thread.empty()) {
    event.late_thread = std::make_shared<model::LateThread>(
        model::LateThread{stop.late_thread, stop.late_method.empty() ? std::nullopt : std::optional{stop.late_method}});
  }
  sink_.on_time(event.end);
  sink_.on_stop(event);
  last_resort_.add(stop);
  // Where pauses are timed, merged ones were counted with those, and the rest of their stops is too short to matter.
  if (stop.is_mean && longest_ == WallTime{} && stop.duration >= worth_a_note_ns && sink_.covers(event.end)) ++merged_;
}

void Replay::take(const model::polled::OpenStop& stop) {
  open_stop_ = stop;
}

void Replay::end(model::Ending ending, std::int64_t uptime) {
  // A JVM that exits in order does so in a safepoint, which holds up no application unless it is long in coming.
  constexpr std::int64_t longest_exit_ns = 2'000'000'000;
  if (ending == model::Ending::exited && open_stop_ && open_stop_->pause.empty() &&
      open_stop_->duration < longest_exit_ns)
    open_stop_.reset();
  last_resort_.add_end(ending, uptime);
  if (sink_.covers(stamp(uptime))) facts_.ending = ending;
}

void Replay::close_open_stop() {
  const auto open = std::exchange(open_stop_, std::nullopt);
  if (!open) return;
  const std::int64_t reach = std::min(open->reach, open->duration);
  if (!open->pause.empty())
    take(model::polled::Pause{open->start + reach, open->duration - reach, open->pause.substr(0, model::Names::longest),
                              open->trigger.substr(0, model::Names::longest)});
  take(model::polled::Stop{
      .start = open->start, .duration = open->duration, .reach = reach, .late_thread = open->late_thread});
  if (sink_.covers(stamp(open->start)) || sink_.covers(stamp(open->start + open->duration)))
    unfinished_ = WallTime::from_ns(open->duration);
}

void Replay::take(const model::polled::Group& group) {
  if (next_groups_.size() < most_cpu_groups) next_groups_.push_back(group);
}

double Replay::share_in_window(std::int64_t start, std::int64_t duration) const {
  constexpr std::int64_t slices = 16;
  std::int64_t inside = 0;
  for (std::int64_t i = 0; i < slices; ++i)
    inside += sink_.covers(stamp(start + (duration / (2 * slices) * ((2 * i) + 1)))) ? 1 : 0;
  return static_cast<double>(inside) / slices;
}

void Replay::take(const model::polled::Sample& sample) {
  on_time(sample.start + sample.duration);
  const double share = share_in_window(sample.start, sample.duration);
  for (const model::polled::Group& group : std::exchange(next_groups_, {})) {
    auto known = std::ranges::find(groups_, group.name, &model::CpuGroup::name);
    if (share == 0 || (known == groups_.end() && groups_.size() == most_cpu_groups)) continue;
    if (known == groups_.end()) known = groups_.insert(known, {group.name, group.gc});
    known->cpu += part_of<CpuTime>(group.cpu, share);
    if (group.run_queue > 0)
      known->run_queue = known->run_queue.value_or(WorkerTime{}) + part_of<WorkerTime>(group.run_queue, share);
  }
  if (share == 0) return;
  throttled_ += part_of<WorkerTime>(sample.throttled, share);
  if (sample.stolen > 0)
    facts_.stolen = facts_.stolen.value_or(WorkerTime{}) + part_of<WorkerTime>(sample.stolen, share);
  if (sample.resident > 0)
    facts_.peak_rss_bytes = std::max(facts_.peak_rss_bytes.value_or(0), bytes_in(sample.resident));
}

void Replay::take(const model::polled::Resident& event) {
  sink_.on_memory(stamp(event.start), reading_in(event));
}

void Replay::take(const model::polled::End& event) {
  const auto words = words_for(model::Ending{});
  const auto* const word = std::ranges::find(words, event.how);
  on_time(event.start);
  end(static_cast<model::Ending>(word == words.end() ? 0 : word - words.begin()), event.start);
}

model::RunFacts Replay::facts(const model::Run& about, bool is_running) const {
  model::RunFacts facts{.subject = about.subject,
                        .cpus = about.cpus,
                        .would_show_pauses = about.pauses.has_value(),
                        .settings = about.settings};
  model::PolledFacts& polled = facts.polled.emplace(facts_);
  polled.is_running = is_running && !polled.ending;
  polled.longest_may_be_hidden = most_merged_ > longest_ || unfinished_ || missed_ns_ > 0;
  if (missed_ns_ > 0) facts.warnings.push_back(record_interrupted_note({{"missed_ns", missed_ns_}}));
  polled.out_of_memory = last_resort_.sign();
  if (auto& sign = polled.out_of_memory; sign && sign->at)
    sign->at = *sign->at - WallTime::from_ns(first_uptime_.value_or(0));
  if (unfinished_) facts.warnings.push_back(stop_unfinished_note({{"stopped_ns", unfinished_->ns()}}));
  if (about.pauses && about.pauses->bound_of_totals() == model::Bound::lower) polled.pause_totals = model::Bound::lower;
  if (about.quota) polled.quota = {about.quota->cpus, throttled_};
  if (merged_ > 0) facts.warnings.push_back(stops_merged_note({{"count", merged_}}));
  if (groups_.empty()) return facts;

  model::Cpu& cpu =
      facts.cpu.emplace(model::Cpu{.bound = about.cpu ? about.cpu->bound : std::nullopt, .groups = groups_});
  std::ranges::stable_sort(cpu.groups, {}, [](const model::CpuGroup& group) {
    return std::pair{core::groups::is_remainder(group.name), !group.gc};
  });
  CpuTime gc;
  for (model::CpuGroup& group : cpu.groups) {
    cpu.process += group.cpu;
    if (group.gc) gc += group.cpu;
    if (group.gc && !group.run_queue &&
        std::ranges::any_of(groups_, [](const auto& each) { return each.run_queue.has_value(); }))
      group.run_queue = WorkerTime{};
  }
  if (cpu.bound) cpu.gc = gc;
  return facts;
}

}  // namespace gcmeter::sources::polled
