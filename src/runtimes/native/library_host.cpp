#include "runtimes/native/library_host.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "core/groups.hpp"
#include "core/host_counters.hpp"
#include "model/merge.hpp"
#include "runtimes/native/cpython.hpp"
#include "runtimes/thread_groups.hpp"

namespace gcmeter::runtimes::native {
namespace {

namespace names = core::host_counters;
using model::Bound;
using model::CpuTime;
using model::WallTime;

const model::NoteKind host_counters_lag_note{
    "host_counters_lag",
    "A host of the library did not flush its counters in step with the window. Measure over a longer window.",
    "This program's counters move only when it flushes them, and do not fit this window. Measure for longer than one "
    "of its collections takes."};
const model::NoteKind host_incomplete_note{
    "host_incomplete",
    "The meter in a host of the library missed something. Tell the author of that host what the note says.",
    "This program's meter missed something, or was switched off. `gcmeter "
    "counters PID 'gcmeter.problems.*'` says which."};

/// The counters over a window.
class Window {
 public:
  Window(const model::Counters& now, const std::optional<model::Counters>& before) : now_{now} {
    if (before && before->text(names::runtime)) before_ = &*before;
  }

  bool is_whole_life() const { return before_ == nullptr; }
  bool is_set(std::string_view name) const { return value(now_, name) != 0; }
  /// A counter appears when it is first needed, so one that is missing has not risen.
  std::int64_t rise(std::string_view name) const {
    return std::max<std::int64_t>(0, value(now_, name) - (before_ ? value(*before_, name) : 0));
  }
  /// For a figure that cannot be had for a part of the host's life.
  std::optional<WallTime> lifetime(const std::string& name) const {
    return is_whole_life() && now_.number(name) ? std::optional{WallTime::from_ns(value(now_, name))} : std::nullopt;
  }

 private:
  /// Clamped, so that the sums over a damaged file cannot overflow.
  static std::int64_t value(const model::Counters& counters, std::string_view name) {
    return std::clamp<std::int64_t>(counters.number(name).value_or(0), 0, std::int64_t{1} << 57);
  }

  const model::Counters& now_;
  const model::Counters* before_ = nullptr;
};

std::vector<model::CpuGroup> groups_of(const model::Counters& now, const Window& window) {
  constexpr std::size_t most_groups = 32;
  std::vector<model::CpuGroup> groups;
  for (const auto& [counter, value] : now.values) {
    if (!counter.starts_with(names::group_prefix) || !counter.ends_with(names::group_cpu)) continue;
    const std::string stem = counter.substr(0, counter.size() - names::group_cpu.size());
    if (stem.size() <= names::group_prefix.size() || groups.size() == most_groups) continue;
    const auto field = [&](std::string_view suffix) { return stem + std::string{suffix}; };
    const std::int64_t outside_operations = window.rise(counter) - window.rise(field(names::group_operations));
    add_by_key(groups, {.name = stem.substr(names::group_prefix.size()),
                        .gc = window.is_set(field(names::group_is_gc)),
                        .cpu = CpuTime::from_ns(std::max<std::int64_t>(0, outside_operations)),
                        .threads = std::max<std::int64_t>(0, now.number(field(names::group_threads)).value_or(0))});
  }
  if (window.is_set(names::gc_operations)) {
    add_by_key(groups, {.name = std::string{core::groups::gc_operations},
                        .gc = true,
                        .cpu = CpuTime::from_ns(window.rise(names::gc_operations))});
  }
  return groups;
}

model::Cpu cpu_of(const model::Observation& observation, std::vector<model::CpuGroup> groups, Bound bound) {
  model::Cpu cpu{.process = observation.process_cpu};
  CpuTime grouped;
  CpuTime gc;
  for (const model::CpuGroup& group : groups) {
    grouped += group.cpu;
    if (group.gc) gc += group.cpu;
  }
  // From outside, the clock of a running thread lags by a scheduler tick, and a process is last sampled before its end.
  constexpr CpuTime lag{std::chrono::milliseconds{20}};
  if (grouped > cpu.process + lag || (groups.empty() && bound != Bound::exact)) {
    cpu.groups = {{.name = std::string{core::groups::unattributed}, .cpu = cpu.process}};
    return cpu;
  }
  cpu = {.process = std::max(cpu.process, grouped), .gc = gc, .bound = bound, .groups = std::move(groups)};
  add_by_key(cpu.groups, {.name = std::string{core::groups::application}, .cpu = cpu.process - grouped});
  return cpu;
}

void add_stops(const Window& window, model::Run& run) {
  const std::string pauses{names::pauses};
  const std::string stalls{names::stalls};
  const bool missed_some = window.is_set(names::was_off) || window.is_set(names::over_limit);
  run.pauses = {.count = window.rise(pauses + ".count"),
                .total = WallTime::from_ns(window.rise(pauses + ".total")),
                .bound = missed_some ? Bound::lower : Bound::exact,
                .max = window.lifetime(pauses + ".max"),
                .p50 = window.lifetime(pauses + ".p50"),
                .p99 = window.lifetime(pauses + ".p99")};
  if (window.is_set(pauses + ".count") && !window.is_set(names::without_gross)) {
    const auto reach = WallTime::from_ns(window.rise("sun.rt.safepointSyncTime"));
    run.safepoints = {window.rise("sun.rt.safepoints"), reach + WallTime::from_ns(window.rise("sun.rt.safepointTime")),
                      reach};
  }
  // A host that has never reported a stall may not time them at all.
  if (window.is_set(stalls + ".count")) {
    run.stalls = {window.rise(stalls + ".count"), model::WorkerTime::from_ns(window.rise(stalls + ".total")),
                  window.lifetime(stalls + ".max")};
  }
}

std::vector<model::CycleKind> kinds_of(const model::Counters& now, const Window& window) {
  constexpr int most_kinds = 32;
  std::vector<model::CycleKind> kinds;
  for (int slot = 0; slot < most_kinds; ++slot) {
    const auto counter = [slot](std::string_view field) {
      return fmt::format("{}{}{}", names::collector_prefix, slot, field);
    };
    const auto name = now.text(counter(names::collector_name));
    if (!name) break;
    const std::int64_t untimed = window.rise(counter(names::collector_earlier));
    const std::int64_t timed = window.rise(counter(names::collector_cycles));
    kinds.push_back({*name, timed + untimed, untimed, WallTime::from_ns(window.rise(counter(names::collector_paused))),
                     timed > 0 ? window.lifetime(counter(names::collector_longest)) : std::nullopt});
    if (now.number(counter(names::collector_objects)))
      kinds.back().objects = window.rise(counter(names::collector_objects));
  }
  return kinds;
}

}  // namespace

bool LibraryHost::runs(const model::Observation& seen) const {
  return seen.counters && seen.counters->text(names::runtime);
}

void LibraryHost::measure(const model::Observation& seen, std::span<const model::GroupRule> /*rules*/,
                          model::Run& run) const {
  if (!seen.counters) return;
  const model::Counters& now = *seen.counters;
  const Window window{now, seen.counters_before};
  const bool boehm = now.text(names::runtime) == "boehm";
  run.subject = {.runtime = boehm ? model::Runtime::boehm : model::Runtime::native,
                 .pid = run.subject.pid,
                 .name = run.subject.name,
                 .arguments = run.subject.arguments};
  if (now.text(names::runtime) != "native") run.subject.host_name = now.text(names::runtime);
  run.subject.host_version = now.text(names::runtime_version);
  run.cycle_kinds = kinds_of(now, window);
  if (const auto most = now.number("sun.gc.generation.1.maxCapacity"); most > 0) run.settings.max_heap = most;
  run.sources.push_back({model::SourceKind::hsperfdata});
  // Boehm sweeps, and in incremental mode marks, as the application allocates, and tells nobody.
  const bool exact = window.is_set(names::shut_down) && !window.is_set(names::cpu_incomplete) && !boehm;
  const model::Cpu& cpu = run.cpu.emplace(cpu_of(seen, groups_of(now, window), exact ? Bound::exact : Bound::lower));
  add_stops(window, run);

  if (!cpu.gc || (!window.is_whole_life() && window.rise("sun.os.hrt.ticks") == 0)) {
    run.warnings.push_back(host_counters_lag_note());
  }
  if (window.is_set(names::cpu_incomplete) || window.is_set(names::over_limit) || window.is_set(names::misuses)) {
    run.warnings.push_back(host_incomplete_note());
  }
}

model::Run LibraryHost::measure_again(const model::Observation& seen, const model::Subject& /*subject*/) const {
  model::Run run;
  if (runs(seen)) measure(seen, {}, run);
  return run;
}

void LibraryHost::read_counters(const model::Observation& saved, model::Run& run) const {
  measure(saved, {}, run);
  // The CPU figures and the notes on them need the process's own CPU clock, which a saved file lacks.
  run.cpu.reset();
  run.warnings.clear();
}

findings::Kinds LibraryHost::own_findings() const {
  static constexpr std::array kinds{&long_lived_objects};
  return kinds;
}

void LibraryHost::advise(const Case& c, Found& found) const {
  const bool is_about_sums = found.kind == &findings::pause_share || found.kind == &findings::gc_cpu_share;
  if (is_cpython(c.run) && is_about_sums) found.remedy = fewer_python_collections;
}

std::string LibraryHost::remedy_for_work(const findings::Case& c, const model::Stop::Pause& pause,
                                         model::Work most) const {
  return is_cpython(c.run) ? std::string{shorter_python_collections} : Runtime::remedy_for_work(c, pause, most);
}

std::string LibraryHost::what_to_record(const model::Run& run, bool was_live, bool has_safepoints) const {
  return is_cpython(run) ? std::string{shorter_python_collections}
                         : Runtime::what_to_record(run, was_live, has_safepoints);
}

void LibraryHost::complete_settings(model::Run& run) const {
  if (run.heap) run.heap->max = run.settings.max_heap;
}

bool needs_counter(std::string_view name) {
  return name.starts_with("gcmeter.");
}

}  // namespace gcmeter::runtimes::native
