#include "findings/collections.hpp"
#include "findings/stops.hpp"

namespace gcmeter::findings {
namespace {

using namespace std::chrono_literals;
using model::Reason;

/// No disk takes longer than this for a page.
constexpr WallTime slowest_fault{10ms};
/// Starting a program reads about this many pages of its files.
constexpr std::int64_t ordinary_faults = 2000;

/// From the kernel's counts for a watched process.
std::optional<Found> from_faults(const Case& c, model::Paging paging) {
  auto found = costly_parts(c, {Part::starved, Part::page_faults, Part::kernel}, "Waiting and the kernel",
                            heavy_in(model::Work::waiting));
  const WorkerTime for_a_cpu = model::gc_run_queue(c.run.cpu.value_or(model::Cpu{})).value_or(WorkerTime{});
  if (!found || for_a_cpu.ns() >= found->cost.ns() / 2 || paging.major_faults < ordinary_faults ||
      paging.major_faults < found->cost.ns() / slowest_fault.ns())
    return std::nullopt;
  found->add("The process waited for a disk in {major_faults} page faults.", {{"major_faults", paging.major_faults}});
  if (paging.swapped > 0) found->add("Up to {swapped_bytes} of it were in swap.", {{"swapped_bytes", paging.swapped}});
  return found;
}

/// The kernel moves out the pages that were used least. Young pauses touch only those in constant use, while a lack of
/// CPU would slow all pauses alike.
std::optional<Found> from_contrast(const Case& c) {
  model::Charge old;
  for (const Reason reason : {Reason::mixed, Reason::marking, Reason::full, Reason::requested, Reason::metadata})
    old = old + c.account.waiting[reason];
  const auto young = core::ratio(c.account.waiting[Reason::young].total, c.account.by_reason[Reason::young]);
  if (old.longest <= long_stop_limit({}) || young.value_or(1) > 0.25) return std::nullopt;
  Found found{"{stops} pauses that walk old memory stood still for {waited_ns}, while young pauses did not wait.",
              {{"stops", old.stops}, {"waited_ns", old.excess.ns()}},
              old.excess};
  found.is_shown_by = heavy_in(model::Work::waiting);
  add_example(c, found);
  return found;
}

/// For an input without CPU times.
std::optional<Found> from_length(const Case& c) {
  Found found{.is_shown_by = [&c](const model::Stop& stop) {
    return is_beyond_any_work(c, stop) && stop.cause == model::Cause::unknown;
  }};
  for (const model::Stop& stop : c.run.worst_stops) {
    if (found.is_shown_by(stop)) found.cost += stop.paused();
  }
  if (found.cost == WallTime{}) return std::nullopt;
  add_example(c, found);
  found.add("No collector works that long on a heap of {heap_bytes}.", {{"heap_bytes", heap_capacity(c)}});
  return found;
}

std::optional<Found> find_swapping(const Case& c) {
  if (c.run.paging) return from_faults(c, *c.run.paging);
  if (c.run.settings.swap == 0) return std::nullopt;
  std::optional<Found> found = from_contrast(c);
  if (!found) found = from_length(c);
  if (!found) return found;
  found->title = "Pauses most likely waited for swapped memory";
  if (const auto used = c.run.settings.swap_used; used > 0)
    found->add("The machine had {swap_used_bytes} in swap when the log began.",
               {{"swap_used_bytes", used.value_or(0)}});
  found->add("A log cannot prove it. `gcmeter stat --log --duration` can, from the process's major faults.");
  return found;
}

}  // namespace

constinit const FindingKind swapping{
    .code = "swapping",
    .title = "Pauses waited for memory that was on disk",
    .found_when =
        "The waiting in stops matters, and the major faults of a watched process explain it. From a log, a pause of "
        "half a second that walks old memory did work for a quarter of its time or less, and young pauses did not "
        "wait. Without CPU times, a pause took 30 s for each GiB of the heap.",
    .cause = "Parts of the heap were swapped out.",
    .usual_cure = "Switch swap off, or make the heap smaller.",
    .find = find_swapping,
    .remedy =
        "Turn swap off for this process or machine, or make the heap small enough to stay in memory beside all else "
        "that runs there. A larger heap would make it worse.",
    .replaces = {&cpu_starved, &kernel_time, &class_unloading, &reference_processing},
    .needs = FindingKind::Needs::cpu_of_pauses,
};

}  // namespace gcmeter::findings
