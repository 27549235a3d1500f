#include "analysis/account/split.hpp"

#include <algorithm>
#include <array>

#include "analysis/account/shares.hpp"

namespace gcmeter::analysis {
namespace {

using model::Part;
using model::Work;

constexpr double ms = 1e6;
/// A log gives CPU time in steps of this. It is always allowed for, so that rounding is never taken for waiting.
constexpr double cpu_step = 10 * ms;
/// A thread that only lacks a CPU is late by a few time slices, or by one period of a CPU limit.
constexpr double longest_starved_reach = 100 * ms;

struct PartRow {
  Work row;
  /// The larger of these is ordinary in any stop.
  double ordinary_ns = 0;
  double ordinary_share = 0;
};

/// In the order of `Part`. Waking the workers, scanning the stacks of a few hundred threads or losing one time slice
/// takes a few milliseconds. A thread that loses its CPU on its way to a safepoint, or as it writes a line, is a time
/// slice or two late. Stealing work never ends evenly, and a new heap faults its pages in as it is used.
/// Old objects that point to young ones take about as long to scan as those take to copy. Unloading walks all classes
/// and compiled code, which takes tens of milliseconds in a large application even if none is unloaded.
constexpr auto part_rows = std::to_array<PartRow>({
    {Work::reaching, 10 * ms},
    {Work::waiting, 5 * ms, 0.15},  // starved
    {Work::waiting, 5 * ms},        // throttled
    {Work::waiting, 5 * ms, 0.15},  // page_faults
    {Work::waiting, 10 * ms},       // logging
    {Work::kernel, 5 * ms, 0.3},
    {Work::idle_workers, 5 * ms, 0.25},
    {Work::roots, 5 * ms, 0.15},
    {Work::remembered_sets, 10 * ms, 0.5},
    {Work::copying},
    {Work::marking},
    {Work::compacting},
    {Work::references, 2 * ms, 0.1},
    {Work::class_unloading, 30 * ms},
    {Work::strings, 5 * ms, 0.25},
    {Work::unknown},  // other_work
    {Work::unknown},  // operation
    {Work::unknown},
});
static_assert(part_rows.size() == Split::size);

/// The first part that belongs to each row.
constexpr auto part_for_row = [] {
  std::array<Part, model::Each<Work>::size> parts{};
  for (std::size_t i = part_rows.size(); i-- > 0;)
    parts.at(static_cast<std::size_t>(part_rows.at(i).row)) = static_cast<Part>(i);
  return parts;
}();

/// The share of their time for which the kernel says that the stop's threads were ready to run and had no CPU.
double sampled_wait_share(const model::StopTimes& times, const model::Scheduling* seen) {
  const double waited = seen != nullptr ? real_ns(seen->run_queue.value_or(WorkerTime{})) : 0;
  if (waited <= 0 || times.stopped <= WallTime{}) return 0;
  return std::min(waited / (waited + real_ns(seen->cpu)), waited / real_ns(times.stopped));
}

/// The same share of the pauses' `work_ns`, which their CPU time bounds from both sides.
double wait_share_in_pauses(const model::StopTimes& times, const model::Scheduling* seen, double work_ns) {
  const double sampled = sampled_wait_share(times, seen);
  if (!times.cpu || work_ns <= 0) return sampled;
  const double cpu = real_ns(times.cpu->user + times.cpu->system);
  // A pause that never waits keeps one thread running, and each worker for as long as it is timed at work.
  const double at_least = 1 - ((cpu + cpu_step) / std::max(work_ns, real_ns(times.busy)));
  const auto workers =
      static_cast<double>(std::max({times.workers, seen != nullptr ? seen->workers : 0, std::int64_t{1}}));
  const double at_most = 1 - ((cpu - cpu_step) / (workers * work_ns));
  return std::max({std::min(sampled, at_most), at_least, 0.0});
}

/// What the waiting of a stop was for.
Part reason_for_waiting(const model::StopTimes& times, const model::Scheduling* seen, double waiting_ns) {
  if (seen != nullptr && real_ns(seen->throttled.value_or(WorkerTime{})) >= waiting_ns / 4) return Part::throttled;
  const bool lacked_a_cpu = sampled_wait_share(times, seen) * real_ns(times.stopped) >= waiting_ns / 2;
  const bool was_in_the_kernel = times.cpu && real_ns(times.cpu->system) > real_ns(times.cpu->user) + (2 * cpu_step);
  return was_in_the_kernel && !lacked_a_cpu ? Part::page_faults : Part::starved;
}

/// The share of the pauses' CPU time that the kernel took. Idle workers yield in a loop, which does not count.
double kernel_share(const model::StopTimes& times) {
  if (!times.cpu) return 0;
  const double yielding = real_ns(times.by_phase[Work::idle_workers]) * static_cast<double>(times.workers);
  const double system = real_ns(times.cpu->system) - cpu_step - yielding;
  return system > 0 ? system / (system + cpu_step + real_ns(times.cpu->user)) : 0;
}

}  // namespace

Split split_stop(const model::StopTimes& times, const model::Scheduling* seen) {
  Split parts;
  const double paused = real_ns(times.paused);
  const double around = real_ns(times.stopped - times.reach - times.paused);
  const double logging = std::min(real_ns(times.logging), around + paused);
  const double rest = std::max(around - logging, 0.0);
  const double work = paused - std::max(logging - around, 0.0);

  const double outside_share = sampled_wait_share(times, seen);
  const double inside_share = wait_share_in_pauses(times, seen, work);
  const double waited_to_reach = std::min(real_ns(times.reach) * outside_share, longest_starved_reach);
  const double waiting = waited_to_reach + ((rest + logging) * outside_share) + (work * inside_share);
  if (waiting > 0) parts[reason_for_waiting(times, seen, waiting)] = waiting;
  parts[Part::logging] = logging * (1 - outside_share);
  parts[Part::reaching] = real_ns(times.reach) - waited_to_reach;
  const bool is_other = times.by_reason[model::Reason::not_gc] > WallTime{};
  parts[is_other ? Part::operation : Part::unknown] = rest * (1 - outside_share);
  if (work <= 0) return parts;

  const double running_share = work * (1 - inside_share) / paused;
  const double in_kernel = kernel_share(times);
  // A log's CPU times could not show a wait in a shorter pause either.
  const bool is_known_to_run = times.cpu || seen != nullptr || paused < cpu_step;
  for (const Work row : model::Each<Work>::keys) {
    const double running = real_ns(times.by_phase[row]) * running_share;
    const double kernel = row == Work::idle_workers ? 0 : running * in_kernel;
    const bool is_unknown = row == Work::unknown && !is_known_to_run;
    parts[is_unknown ? Part::unknown : part_for_row.at(static_cast<std::size_t>(row))] += running - kernel;
    parts[Part::kernel] += kernel;
  }
  return parts;
}

Work row_of(Part part) {
  return part_rows.at(static_cast<std::size_t>(part)).row;
}

double ordinary_ns(Part part, double whole_ns) {
  const PartRow& row = part_rows.at(static_cast<std::size_t>(part));
  return std::max(row.ordinary_ns, row.ordinary_share * whole_ns);
}

}  // namespace gcmeter::analysis
