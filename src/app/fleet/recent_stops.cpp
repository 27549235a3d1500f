#include "app/fleet/recent_stops.hpp"

#include "analysis/diagnose/conclude.hpp"
#include "analysis/events/run_collector.hpp"
#include "runtimes/runtime.hpp"
#include "sources/polled/replay.hpp"

namespace gcmeter::app {
namespace {

constexpr std::size_t most_recent_events = 2000;
constexpr std::int64_t remembered_ns = 600'000'000'000;
constexpr std::int64_t a_minute_ns = 60'000'000'000;
/// Diagnosing costs about a microsecond for each event, and so takes at most 0.05% of a core.
constexpr std::int64_t rest_for_each_event_ns = 2'000'000;

std::int64_t start_of(const model::polled::Event& event) {
  return std::visit([](const auto& each) { return each.start; }, event);
}

}  // namespace

void RecentStops::forget_oldest() {
  for (bool is_a_stop = false; !is_a_stop && !events_.empty(); events_.pop_front()) {
    const auto* stop = std::get_if<model::polled::Stop>(&events_.front());
    is_a_stop = stop != nullptr;
    if (stop) start_ = std::max(start_, stop->start + stop->duration);
  }
  has_changed_ = true;
}

void RecentStops::add(std::span<const model::polled::Event> events) {
  for (const model::polled::Event& event : events) {
    if (const auto* pause = std::get_if<model::polled::Pause>(&event)) buckets_.add(WallTime::from_ns(pause->duration));
    if (!events_.empty() && std::holds_alternative<model::polled::OpenStop>(events_.back())) events_.pop_back();
    events_.push_back(event);
    has_changed_ = true;
  }
  while (events_.size() > most_recent_events) forget_oldest();
}

void RecentStops::diagnose(model::LiveProcess& figures, std::int64_t now) const {
  model::Names names;
  analysis::RunCollector runs;
  const auto sink = runs.begin_run();
  sources::polled::Replay replay{*sink, names, std::nullopt};
  replay.on_time(start_);
  for (const model::polled::Event& event : events_) replay.add(event);
  replay.close_open_stop();
  replay.on_time(now);
  sink->on_run_end(replay.facts(about_, true));
  model::Run run = analysis::finished(std::move(runs.take_runs().at(0).run));
  const auto advice = runtimes::runtime_of(run.subject.runtime).size(run, {}).advice;
  figures.advised_heap = advice && run.wall >= model::settled_run ? std::optional{advice->heap} : std::nullopt;
  figures.diagnosis = std::move(run.diagnosis);
  figures.longest_stop = run.worst_stops.empty() ? std::nullopt : std::optional{std::move(run.worst_stops.front())};
}

void RecentStops::update(model::LiveProcess& figures, std::int64_t now) {
  while (!events_.empty() && start_of(events_.front()) < now - remembered_ns) forget_oldest();
  start_ = std::max(start_, now - remembered_ns);
  if (about_.pauses) figures.pause_buckets = buckets_;
  for (auto event = events_.rbegin(); event != events_.rend() && start_of(*event) > now - a_minute_ns; ++event) {
    if (const auto* stop = std::get_if<model::polled::Stop>(&*event))
      figures.longest_stop_at_least =
          std::max(figures.longest_stop_at_least, std::optional{WallTime::from_ns(stop->at_least)});
  }
  // A share of the time falls while nothing happens, and a window grows long enough to be judged.
  const bool is_healthy = figures.diagnosis.verdict && figures.diagnosis.verdict->state == model::Health::healthy;
  if ((!has_changed_ && is_healthy) || now < next_diagnosis_) return;
  has_changed_ = false;
  next_diagnosis_ = now + (rest_for_each_event_ns * (std::ssize(events_) + 250));
  diagnose(figures, now);
}

}  // namespace gcmeter::app
