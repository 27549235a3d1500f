#include "app/polling/window_stops.hpp"

#include "analysis/merge/add_log.hpp"
#include "runtimes/hotspot/triggers.hpp"

namespace gcmeter::app {

WindowStops::OpenWindow::OpenWindow(const model::Query& query, std::int64_t start) : runs{{query, {.uptime = start}}} {
  replay.on_time(start);
}

WindowStops::WindowStops(const model::Query& query, bool expects_log)
    : query_{expects_log ? model::Query{.timeline_points = query.timeline_points} : query}, expects_log_{expects_log} {}

void WindowStops::start(Sampler& sampler, const sources::proc::Process& process, Instant window_start) {
  if (has_tried_ || !sampler.identity().jvm) return;
  if (!end_watch_) end_watch_.emplace(process);
  if (!sampler.counters.found()) return;
  const auto signs =
      sources::hsperf::decode(sampler.counters.image().value_or(""), runtimes::hotspot::is_a_sign_of_readiness);
  if (!signs || !runtimes::hotspot::is_ready(*signs)) return;
  has_tried_ = true;
  end_watch_->find_working_folder(process);
  const model::Counters counters = sampler.counters.read().value_or(model::Counters{});
  const JvmClock clock = clock_.emplace(counters, process.started());
  const bool from_birth =
      runtimes::hotspot::started_after(counters, std::chrono::system_clock::now() - (Clock::now() - window_start));
  poller_ = StopPoller::start(sampler, counters, clock, from_birth);
  if (poller_) open_ = std::make_unique<OpenWindow>(query_, clock.uptime(window_start));
  sampler.read_flags(process);
}

bool WindowStops::poll(const Sampler& sampler) {
  constexpr std::int64_t long_ns = 10'000'000;
  if (!poller_) return false;
  bool was_long = false;
  try {
    for (const model::polled::Event& event : poller_->poll(sampler)) {
      open_->replay.add(event);
      if (const auto* stop = std::get_if<model::polled::Stop>(&event)) {
        was_long |= stop->duration >= long_ns;
        has_had_trouble_ |= stop->reach >= 2 * long_ns;
      } else if (const auto* pause = std::get_if<model::polled::Pause>(&event)) {
        has_had_trouble_ |= pause->is_full && runtimes::hotspot::is_for_the_heap(pause->trigger);
      }
    }
  } catch (const InputError&) {
    // The counters named more causes than any JVM has, so polling ends. Their sums are still reported.
    poller_.reset();
  }
  has_long_stops_ |= was_long;
  return was_long;
}

std::optional<model::Ending> WindowStops::finish(const Sampler& sampler) {
  poll(sampler);
  if (!end_watch_) return std::nullopt;
  const model::Ending ending = end_watch_->ending(sampler, poller_.get());
  if (poller_ && clock_) open_->replay.end(ending, clock_->uptime(Clock::now()));
  return ending;
}

void WindowStops::add_to(model::MeasuredRun& live, Instant end, bool is_running) {
  if (!poller_ || !clock_) return;
  const std::int64_t uptime = clock_->uptime(end);
  const auto closed = std::exchange(open_, std::make_unique<OpenWindow>(query_, uptime));
  closed->replay.close_open_stop();
  closed->replay.on_time(uptime);
  closed->sink->on_run_end(closed->replay.facts(live, is_running));
  model::MeasuredRun polled = std::move(closed->runs.take_runs().at(0).run);
  const bool has_log = std::ranges::count(live.sources, model::SourceKind::gclog, &model::Source::kind) > 0;
  live.out_of_memory = analysis::lack_of_memory(live, polled.out_of_memory);
  if (has_log) return analysis::add_late_threads(live, polled);
  live.evidence.activity.join_error = WallTime{std::chrono::milliseconds{1}};
  analysis::add_polled(live, std::move(polled));
}

}  // namespace gcmeter::app
