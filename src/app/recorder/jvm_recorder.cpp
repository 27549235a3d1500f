#include "app/recorder/jvm_recorder.hpp"

#include "analysis/live/sample_history.hpp"
#include "model/vocabulary.hpp"
#include "sources/polled/resident_event.hpp"

namespace gcmeter::app {
namespace {

/// No rule blames the scheduler for a shorter stop.
constexpr WallTime worth_its_waits{std::chrono::milliseconds{5}};
constexpr WallTime worth_stolen_time{std::chrono::milliseconds{50}};
constexpr WallTime least_between_readings{std::chrono::milliseconds{20}};

/// The reading is shared by all JVMs for a moment, since it is costly on a large machine.
WorkerTime recent_stolen_time() {
  static std::pair<Instant, WorkerTime> last;
  if (const Instant now = Clock::now(); now - last.first > std::chrono::milliseconds{20})
    last = {now, sources::proc::stolen_time().value_or(WorkerTime{})};
  return last.second;
}

}  // namespace

JvmRecorder::JvmRecorder(RecordFolder& folder, const model::Run& about, JvmClock clock, bool from_birth,
                         const Sampler& sampler, const sources::proc::Process& process)
    : clock_{clock},
      sampled_at_{from_birth ? 0 : uptime()},
      files_{folder, sources::polled::Jvm::of(about), sampled_at_},
      birth_{process.birth()},
      collector_{about.subject.collector},
      memory_kills_{sources::proc::cgroups_of(process)},
      end_watch_{process},
      stolen_{recent_stolen_time()},
      before_stop_{from_birth ? model::ActivitySample{} : activity(sampler)} {
  if (!from_birth && about.cpu) groups_ = about.cpu->groups;
}

model::ActivitySample JvmRecorder::activity(const Sampler& sampler) const {
  model::ActivitySample sample = analysis::activity_in(sampler.threads.usage_by_kind(), {});
  sample.from = sample.to = WallTime::from_ns(uptime());
  sample.throttled = sampler.throttle.throttled();
  return sample;
}

/// The threads that run stops do little between them, so the reading after one stop serves as that before the next.
std::optional<model::polled::Waits> JvmRecorder::waits_in(WallTime stopped, WallTime paused, Sampler& sampler) {
  if (stopped < worth_its_waits && WallTime::from_ns(uptime()) - before_stop_.to < least_between_readings)
    return std::nullopt;
  const auto process = sources::proc::Process::reopen(sampler.identity().pid, birth_);
  if (!process) return std::nullopt;
  // Workers are started as they are first needed.
  if (stopped >= worth_its_waits) sampler.threads.list_newest(*process);
  sampler.threads.read(*process);
  sampler.threads.accept();
  sampler.throttle.read();
  const model::ActivitySample before = std::exchange(before_stop_, activity(sampler));
  const model::Scheduling seen = analysis::scheduling_between(before, before_stop_, paused, collector_);
  if (stopped < worth_its_waits || seen.window < stopped || before_stop_.vm.cpu == CpuTime{}) return std::nullopt;
  return model::polled::Waits{.start = before.from.ns(),
                              .duration = seen.window.ns(),
                              .workers = seen.workers,
                              .cpu = seen.cpu.ns(),
                              .has_run_queue = !sampler.threads.coarse(),
                              .run_queue = seen.run_queue.value_or(WorkerTime{}).ns(),
                              .has_throttled = seen.throttled.has_value(),
                              .throttled = seen.throttled.value_or(WorkerTime{}).ns(),
                              .stolen = stopped >= worth_stolen_time ? (recent_stolen_time() - stolen_).ns() : 0};
}

void JvmRecorder::add_stops(std::vector<model::polled::Event> events, Sampler& sampler) {
  std::int64_t paused = 0;
  std::int64_t stopped = 0;
  const model::polled::Stop* longest = nullptr;
  for (const model::polled::Event& event : events) {
    if (const auto* pause = std::get_if<model::polled::Pause>(&event)) paused += pause->duration;
    if (const auto* stop = std::get_if<model::polled::Stop>(&event)) {
      stopped += stop->duration;
      if (!longest || stop->duration > longest->duration) longest = stop;
    }
  }
  const auto waits =
      longest ? waits_in(WallTime::from_ns(longest->duration), WallTime::from_ns(paused), sampler) : std::nullopt;
  for (model::polled::Event& event : events) {
    if (longest && waits && std::get_if<model::polled::Stop>(&event) == longest &&
        longest->duration > stopped - (stopped / 4))
      files_.add(*waits);
    files_.add(std::move(event));
  }
}

void JvmRecorder::add_memory(const model::Memory& reading) {
  files_.add(sources::polled::event_of(reading, uptime()));
}

void JvmRecorder::add_sample(const model::LiveProcess& figures, const Sampler& sampler, bool is_in_a_stop) {
  add_memory(figures.memory);
  const std::int64_t start = std::exchange(sampled_at_, uptime());
  for (const model::CpuGroup& group : figures.cpu.groups) {
    auto before = std::ranges::find(groups_, group.name, &model::CpuGroup::name);
    if (before == groups_.end()) before = groups_.emplace(before);
    const model::polled::Group used{
        start, group.name, group.gc, (group.cpu - before->cpu).ns(),
        (group.run_queue.value_or(WorkerTime{}) - before->run_queue.value_or(WorkerTime{})).ns()};
    if (used.cpu > 0) files_.add(used);
    *before = group;
  }
  const WorkerTime throttled = figures.throttled.value_or(throttled_);
  const WorkerTime stolen = recent_stolen_time();
  files_.add(model::polled::Sample{start, sampled_at_ - start, (throttled - throttled_).ns(), (stolen - stolen_).ns(),
                                   figures.memory.resident.value_or(0) / 1024});
  throttled_ = throttled;
  stolen_ = stolen;
  if (!is_in_a_stop) before_stop_ = activity(sampler);
}

void JvmRecorder::add_end(const Sampler& sampler, const StopPoller* poller) {
  // The watch holds the JVM's working folder open, which would keep its disk from being unmounted.
  const auto watch = std::exchange(end_watch_, std::nullopt);
  if (!watch) return;
  model::Ending how = watch->ending(sampler, poller);
  if (how != model::Ending::exited && memory_kills_.has_risen()) how = model::Ending::killed_for_memory;
  files_.add(model::polled::End{ended_at_.emplace(uptime()), std::string{model::word_for(how)}});
}

}  // namespace gcmeter::app
