#include "app/polling/stop_poller.hpp"

#include <cstring>

#include "core/text.hpp"

namespace gcmeter::app {
namespace {

using Wait = runtimes::hotspot::StopFinder::Wait;

/// The counters are read this often even without a stop, since the sizes of the heap's spaces keep moving.
constexpr std::int64_t longest_without_a_reading_ns = 200'000'000;
constexpr std::int64_t long_open_stop_ns = 250'000'000;
constexpr std::size_t widest_peek = 1024;

/// No real counter comes near the limit, and sums of a few cannot overflow.
std::int64_t number_at(std::string_view bytes, std::size_t offset) {
  std::int64_t number = 0;
  if (offset + sizeof number <= bytes.size()) std::memcpy(&number, bytes.data() + offset, sizeof number);
  return number >= 0 && number < std::int64_t{1} << 56 ? number : 0;
}

}  // namespace

std::unique_ptr<StopPoller> StopPoller::start(const Sampler& sampler, const model::Counters& counters, JvmClock clock,
                                              bool from_birth) {
  const auto rules = runtimes::hotspot::StopFinder::rules_for(counters);
  const std::string image = rules && sampler.counters.found() ? sampler.counters.image().value_or("") : "";
  if (!rules || image.empty()) return nullptr;
  auto poller = std::make_unique<StopPoller>(*rules, clock);
  const auto places = sources::hsperf::locate(image);
  const auto bind = [&](std::string_view name, const auto&) {
    const auto place = places.find(name);
    poller->places_.push_back(place == places.end() ? sources::hsperf::Place{} : place->second);
  };
  Reading{}.each_number(bind);
  Reading{}.each_text(bind);
  if (!poller->peek(sampler)) return nullptr;
  if (from_birth) return poller;
  poller->polled_at_ = clock.uptime(Clock::now());
  poller->finder_ = {*rules, poller->reading_in(image), poller->polled_at_};
  return poller;
}

std::optional<StopPoller::Reading::Safepoints> StopPoller::peek(const Sampler& sampler) const {
  const auto [first, last] = std::minmax({places_[0].offset, places_[1].offset, places_[2].offset});
  std::array<char, widest_peek> buffer;
  const std::size_t size = last - first + sizeof(std::int64_t);
  if (size > buffer.size() || !sampler.counters.read_at(first, {buffer.data(), size})) return std::nullopt;
  const auto number = [&, first = first](std::size_t i) {
    return number_at({buffer.data(), size}, places_[i].offset - first);
  };
  return Reading::Safepoints{number(0), number(1), number(2)};
}

StopPoller::Reading StopPoller::reading_in(std::string_view image) const {
  constexpr std::size_t longest_cause = 80;
  Reading reading;
  auto next = places_.begin();
  reading.each_number([&](std::string_view, std::int64_t& number) {
    if (const auto place = *next++; place.size > 0) number = number_at(image, place.offset);
  });
  reading.each_text([&](std::string_view, std::string& text) {
    const auto place = *next++;
    const std::string_view bytes =
        image.substr(std::min(place.offset, image.size()), std::min(place.size, longest_cause));
    text = bytes.substr(0, bytes.find('\0'));
  });
  return reading;
}

/// No thread enters Java during the wait for a safepoint. So once a single one still runs, that is the late one.
void StopPoller::look_for_late_thread(const Sampler& sampler) {
  // A wait that is only possible may last for as long as the JVM is idle. Looking gets rarer in any case.
  const int poll = ++polls_in_this_wait_;
  const bool is_due =
      poll >= 2 && (poll <= 3 || poll == 10 || (finder_.wait() == Wait::certain && (poll <= 10 || poll % 5 == 0)));
  if (!sampler.memory() || finder_.wait() == Wait::none || late_ || !is_due) return;
  const auto thread = sampler.memory()->only_running_thread();
  const auto process = thread ? sources::proc::Process::open(sampler.identity().pid) : failure("");
  if (!thread || !process) return;
  constexpr std::size_t longest_name = 200;
  const std::string name = sampler.memory()->name_of(*thread, process->name_of_own_thread(thread->id).value_or(""));
  // If the wait ended while the JVM's memory was read, the thread may be any other.
  if (!name.empty() && peek(sampler) == finder_.safepoints())
    late_ = {*thread, core::shorten(core::printable(name), longest_name)};
}

/// Gives the finder the late thread of a wait that has ended, with the method in which it stopped.
void StopPoller::settle_late_thread(const Sampler& sampler, const Reading::Safepoints& now,
                                    runtimes::hotspot::Gap gap) {
  constexpr std::size_t longest_method = 300;
  polls_in_this_wait_ = 0;
  const std::optional<Late> late = std::exchange(late_, std::nullopt);
  const std::int64_t begun_since = now.begun - finder_.safepoints().begun;
  // A wait that took longer than the gap was under way before it.
  const bool was_waiting =
      finder_.wait() == Wait::certain || begun_since == 0 || now.reach - finder_.safepoints().reach > gap.to - gap.from;
  if (!late || !was_waiting) return;
  // Where it stopped is overwritten when it reaches the next safepoint. It is often late for that one too.
  const auto is_late_again = [&] {
    const auto running = sampler.memory()->only_running_thread();
    return begun_since == 1 && running && running->address == late->thread.address;
  };
  auto method = sampler.memory()->where_it_stopped(late->thread);
  if ((begun_since > 0 && !is_late_again()) || peek(sampler).value_or(now).begun != now.begun) method.reset();
  if (method) method = core::shorten_start(core::printable(*method), longest_method);
  finder_.name_late_thread({late->name, method});
}

/// Reports a long stop while it lasts, since the JVM may be killed in it, or someone may ask before it ends.
void StopPoller::tell_of_open_stop(const Sampler& sampler, const Reading& reading,
                                   std::vector<model::polled::Event>& events) {
  if (!finder_.is_in_a_stop() || read_at_ - std::max(finder_.open_since(), told_at_) < long_open_stop_ns) return;
  told_at_ = read_at_;
  // The counters of a JVM that has ended stay as they were.
  if (sources::proc::stat_of(sampler.identity().pid).value_or(sources::proc::Stat{}).mapped_bytes == 0) return;
  model::polled::OpenStop open = finder_.open_stop(reading, read_at_);
  if (late_) open.late_thread = late_->name;
  events.emplace_back(std::move(open));
}

bool StopPoller::needs_close_watch() const {
  // In a wait that is only possible, the one thread that runs may simply be at work.
  constexpr int most_polls = 300;
  return is_in_a_stop() || (late_ && polls_in_this_wait_ < most_polls);
}

runtimes::hotspot::StopFinder::LastSafepoint StopPoller::last_safepoint() const {
  constexpr std::int64_t longest_to_notice_an_end_ns = (model::polled::Sample::usual_seconds + 2) * 1'000'000'000;
  return finder_.last_safepoint(polled_at_ - longest_to_notice_an_end_ns);
}

std::vector<model::polled::Event> StopPoller::poll(const Sampler& sampler) {
  std::vector<model::polled::Event> events;
  const std::int64_t began = clock_.uptime(Clock::now());
  const std::int64_t before = std::exchange(polled_at_, began);
  const auto peeked = peek(sampler);
  if (peeked && (finder_.has_news(*peeked) || began - read_at_ > longest_without_a_reading_ns)) {
    const Reading reading = reading_in(sampler.counters.image().value_or(""));
    // A stop that began or ended during the read leaves a mix of old and new.
    if (peek(sampler) != peeked || reading.safepoints != peeked) {
      polled_at_ = before;
      return events;
    }
    read_at_ = began;
    const runtimes::hotspot::Gap gap{before, std::max(before, clock_.uptime(Clock::now()))};
    if (reading.safepoints != finder_.safepoints()) settle_late_thread(sampler, reading.safepoints, gap);
    finder_.add(reading, gap, events);
    tell_of_open_stop(sampler, reading, events);
  }
  if (finder_.wait() != Wait::none && polls_in_this_wait_ < INT32_MAX) look_for_late_thread(sampler);
  return events;
}

}  // namespace gcmeter::app
