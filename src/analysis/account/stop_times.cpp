#include "analysis/account/stop_times.hpp"

#include <algorithm>

#include "analysis/account/shares.hpp"

namespace gcmeter::analysis {
namespace {

using model::Reason;
using model::Work;
using Rows = std::span<const model::PhaseRow>;

/// A row of workers takes the time of the average one.
double time_of(const model::PhaseRow& row) {
  if (!row.workers) return real_ns(row.net.value_or(WallTime{}));
  return static_cast<double>(row.workers->sum_ns) /
         static_cast<double>(std::max<std::int64_t>(row.workers->workers, 1));
}

/// Charges the phases of pauses to rows of the account. A phase keeps what the phases inside it leave of its time.
class PhaseCharges {
 public:
  explicit PhaseCharges(Meanings& meanings) : meanings_{meanings} {}

  /// Charges `time` to `own`, except for what the rows `inside` take of it.
  void charge(double time, Work own, Rows inside, bool is_in_workers = false) {
    double inner = 0;
    double idle = 0;
    for_each_child(inside, [&](const model::PhaseRow& row, Rows /*below*/) {
      inner += time_of(row);
      if (row.workers && meanings_.of(row.name).work == Work::idle_workers) idle += time_of(row);
    });
    // Tasks that ran side by side, on a worker each, add up to more than their phase.
    const double scale = inner > time ? time / inner : 1;
    by_work[own] += time - (inner * scale);
    for_each_child(inside, [&](const model::PhaseRow& row, Rows below) {
      const Work work = meanings_.of(row.name).work.value_or(own);
      if (row.workers && !is_in_workers) {
        workers = std::max(workers, row.workers->workers);
        if (work != Work::idle_workers) busy_ns += static_cast<double>(row.workers->sum_ns);
      }
      double held_up = 0;
      if (row.workers && cannot_be_shared(work)) {
        held_up = std::clamp(static_cast<double>(row.workers->max_ns) - time_of(row), 0.0, idle);
        idle -= held_up;
        by_work[Work::idle_workers] -= held_up * scale;
      }
      charge((time_of(row) + held_up) * scale, work, below, is_in_workers || row.workers);
    });
  }

  model::Each<Work, double> by_work;
  double busy_ns = 0;
  std::int64_t workers = 0;

 private:
  /// Workers take objects to copy or mark from each other. Any other task stays with the worker that claimed it, so a
  /// long one is the reason why the others idle, and is charged with that.
  static bool cannot_be_shared(Work work) {
    return work == Work::roots || work == Work::remembered_sets || work == Work::references || work == Work::strings ||
           work == Work::class_unloading;
  }

  /// Passes over the rows that repeat the time of others.
  static void for_each_child(Rows rows, const auto& visit) {
    for (std::size_t i = 0; i < rows.size();) {
      const model::PhaseRow& row = rows[i++];
      if (!row.net && !row.workers) continue;
      const std::size_t first = i;
      while (i < rows.size() && rows[i].depth > row.depth) ++i;
      if (row.role == core::PartRole::part) visit(row, rows.subspan(first, i - first));
    }
  }

  Meanings& meanings_;
};

Reason reason_for(const model::PauseEvent& pause, Meanings& meanings) {
  using enum model::Motive;
  const model::Motive motive = meanings.of(pause.trigger).motive;
  if (motive == program || motive == tool) return Reason::requested;
  if (motive == metaspace || motive == metaspace_last_resort || motive == code_cache) return Reason::metadata;
  return pause.is_full ? Reason::full : meanings.of(pause.name).reason;
}

/// Nothing unless every pause that matters has its CPU time.
std::optional<model::PauseCpu> cpu_of(std::span<const RawPause> pauses, WallTime paused) {
  std::optional<model::PauseCpu> total;
  for (const RawPause& pause : pauses) {
    const std::optional<model::PauseCpu>& own = pause.event.cpu;
    if (!own && pause.event.duration.ns() > paused.ns() / 20) return std::nullopt;
    if (!own) continue;
    const model::PauseCpu before = total.value_or(model::PauseCpu{});
    total = {before.user + own->user, before.system + own->system, std::max(before.workers, own->workers)};
  }
  return total;
}

}  // namespace

bool RawPause::take(const model::PhasesEvent& tree) {
  if (event.gc_id != tree.gc_id || !event.name) return false;
  const model::PhaseRow& root = tree.from_root().front();
  const WallTime time = root.net.value_or(WallTime{});
  const bool is_own = tree.source == model::RowSource::tables
                          ? model::is_same_phase(*event.name, event.duration, *root.name, time)
                          : rows.empty() && event.name == root.name && event.duration == time;
  if (is_own) rows.assign(tree.rows.begin(), tree.rows.end());
  return is_own;
}

model::StopTimes times_of(const RawStop& stop, Meanings& meanings) {
  model::StopTimes times{.stopped = stop.event.stopped, .counted = stop.place.in_window.value_or(WallTime{})};
  PhaseCharges phases{meanings};
  model::Each<Reason, double> reasons;
  Reason main_reason = Reason::unknown;
  for (const RawPause& pause : stop.pauses) {
    const Reason reason = reason_for(pause.event, meanings);
    reasons[reason] += real_ns(pause.event.duration);
    if (reasons[reason] >= reasons[main_reason]) main_reason = reason;
    times.paused += pause.event.duration;
    times.logging += pause.event.logging.value_or(WallTime{});
    const Rows tree = model::PhasesEvent{.rows = pause.rows}.from_root();
    phases.charge(real_ns(pause.event.duration), Work::unknown, tree.empty() ? tree : tree.subspan(1));
  }
  times.cpu = cpu_of(stop.pauses, times.paused);
  times.paused = std::min(times.paused, times.stopped);
  times.reach = std::min(stop.event.reach.value_or(WallTime{}), times.stopped - times.paused);

  const bool is_other = stop.event.operation ? meanings.of(stop.event.operation).is_other_operation
                                             : stop.pauses.empty() && stop.follows_a_pause;
  reasons[is_other ? Reason::not_gc : main_reason] += real_ns(times.stopped - times.paused);
  times.by_reason = share_out(times.counted, reasons);
  times.by_phase = share_out(times.paused, phases.by_work);
  times.busy = WorkerTime::from_ns(wall_time(phases.busy_ns).ns());
  times.workers = std::max(phases.workers, times.cpu ? times.cpu->workers.value_or(0) : 0);
  return times;
}

}  // namespace gcmeter::analysis
