#include "gcmeter/gcmeter.hpp"
#include "meter/cpu/thread_clock.hpp"
#include "meter/exit_hook.hpp"
#include "meter/publisher.hpp"
#include "meter/recorder.hpp"

namespace gcmeter {

const char* version() noexcept {
  return GCMETER_VERSION_STRING;
}

using Occasion = detail::Publisher::Occasion;

struct Meter::Parts {
  Parts(const Phases& phases, const Options& options) : recorder{phases, options}, publisher{recorder, options} {
    if (publisher.has_files()) exit_hook.emplace([this] { shut_down_quietly(Occasion::exit); });
  }

  std::error_code shut_down(Occasion occasion) {
    if (!shutting_down.exchange(true)) {
      recorder.cpu.freeze();
      recorder.control.shut_down();
      recorder.drop_open_cycles();
    }
    return publisher.write(occasion);
  }

  void shut_down_quietly(Occasion occasion) noexcept {
    try {
      std::ignore = shut_down(occasion);
    } catch (const std::exception&) {  // NOLINT(bugprone-empty-catch): out of memory, with nobody left to tell.
    }
  }

  detail::Recorder recorder;
  detail::Publisher publisher;
  std::atomic<bool> shutting_down = false;
  std::optional<detail::ExitHook> exit_hook;
};

Meter::Meter(const Phases& phases, const Options& options) : parts_{std::make_unique<Parts>(phases, options)} {}

Meter::~Meter() {
  parts_->shut_down_quietly(Occasion::shutdown);
}

GroupId Meter::add_group(std::string_view name, bool gc) {
  return parts_->recorder.cpu.add_group(name, gc);
}

Membership Meter::join(GroupId group) {
  return Membership{parts_->recorder.cpu.join(group)};
}

Membership Meter::enroll(GroupId group, pthread_t thread) noexcept {
  return Membership{parts_->recorder.cpu.enroll(group, detail::clock_of(thread))};
}

Membership Meter::enroll_tid(GroupId group, pid_t tid) noexcept {
  return Membership{parts_->recorder.cpu.enroll(group, detail::clock_of_tid(tid))};
}

GcOperation Meter::gc_operation() noexcept {
  return GcOperation{parts_->recorder.cpu.begin_operation()};
}

void Meter::update(GroupId group) noexcept {
  parts_->recorder.cpu.update(group);
}

void Meter::update() noexcept {
  parts_->recorder.cpu.update();
}

CpuUsage Meter::cpu_usage() noexcept {
  update();
  return CpuUsage{parts_->recorder.cpu.read()};
}

Cycle Meter::begin_cycle(const CycleOptions& options) noexcept {
  return Cycle{parts_->recorder.begin_cycle(options)};
}

PhaseScope Meter::phase(PhaseId phase) noexcept {
  return PhaseScope{parts_->recorder.begin_phase({}, phase)};
}

Stall Meter::stall() noexcept {
  const std::uint64_t epoch = parts_->recorder.control.epoch();
  return epoch == 0 ? Stall{} : Stall{{&parts_->recorder, epoch, detail::monotonic_ns()}};
}

void Meter::add_phase(PhaseId phase, const PhaseTimes& times) noexcept {
  parts_->recorder.add_phase({}, phase, times);
}

void Meter::add_stall(Interval time) noexcept {
  detail::Recorder& recorder = parts_->recorder;
  const std::uint64_t epoch = recorder.control.epoch();
  if (epoch != 0 && recorder.accepts(time))
    recorder.end_stall({&recorder, epoch, detail::ns_of(time.began)}, detail::ns_of(time.ended));
}

Statistics Meter::statistics() const {
  const detail::Recorder& recorder = parts_->recorder;
  Statistics statistics{.pauses = recorder.pauses.summary<WallTime>(),
                        .stalls = recorder.stalls.summary<WallTime>(),
                        .utilisation = recorder.utilisation.figures(),
                        .phases = recorder.ledger.figures(),
                        .problems = problems()};
  for (std::size_t i = 0; i < recorder.collectors.size(); ++i) {
    statistics.collectors.push_back({recorder.layout.collectors[i], recorder.collectors[i].cycles.summary<WallTime>(),
                                     recorder.objects_collected(i)});
  }
  return statistics;
}

Problems Meter::problems() const noexcept {
  const detail::Recorder& recorder = parts_->recorder;
  return {.misuses = recorder.control.misuses,
          .last_misuse = recorder.control.last_misuse.load(),
          .unreadable_clocks = recorder.cpu.unreadable_clocks(),
          .over_limit = recorder.control.over_limit,
          .dropped_events = recorder.events.dropped(),
          .hsperfdata = parts_->publisher.hsperfdata_error(),
          .jfr = parts_->publisher.jfr_error()};
}

void Meter::set_enabled(bool enabled) noexcept {
  detail::Recorder& recorder = parts_->recorder;
  if (recorder.control.is_shut_down() || enabled == (recorder.control.epoch() != 0)) return;
  if (enabled) {
    recorder.cpu.skip_ahead();
    recorder.control.switch_on();
  } else {
    recorder.cpu.update();
    recorder.control.switch_off();
    recorder.drop_open_cycles();
  }
}

std::error_code Meter::flush() {
  return parts_->publisher.write(Occasion::flush);
}

std::error_code Meter::shutdown() {
  return parts_->shut_down(Occasion::shutdown);
}

}  // namespace gcmeter
