#include "analysis/diagnose/collections.hpp"
#include "analysis/diagnose/finding_kind.hpp"
#include "analysis/diagnose/sizing.hpp"

namespace gcmeter::analysis::findings {
namespace {

constexpr std::int64_t fewest_growing = 3;
constexpr WallTime least_for_growing{std::chrono::milliseconds{100}};
constexpr double tiny_young = 16 * mebibyte;
constexpr std::int64_t fewest_tiny_collections = 100;

bool young_stays_tiny(const model::Run& run) {
  const model::Trends::YoungFlow& young = run.trends.young;
  return run.settings.initial_heap && 8 * *run.settings.initial_heap <= heap_size(run) &&
         !hotspot::given_number(run, "MaxNewSize") && young.collections >= fewest_tiny_collections &&
         young.allocated < tiny_young * static_cast<double>(young.collections) &&
         share_of_run(run, run.trends.of(Motive::heap).pauses.paused) >= 0.1;
}

std::optional<Found> find_heap_growth(model::Run& run) {
  const Count& growing = run.trends.fulls.while_growing;
  const bool by_fulls = growing.count >= fewest_growing && growing.paused >= least_for_growing &&
                        10 * growing.count >= 7 * run.trends.fulls.measured && matters(run, growing);
  if ((!by_fulls && !young_stays_tiny(run)) || run.out_of_memory) return std::nullopt;
  const std::int64_t reached = heap_capacity(run);
  const std::int64_t wanted = std::max({reached, 4 * live_at_most(run), 256 * mebibyte});
  const std::int64_t size =
      std::min({hotspot::rounded_up(wanted), heap_size(run) - (heap_size(run) % mebibyte), room_for_heap(run)});
  const std::int64_t start = run.settings.initial_heap.value_or(run.trends.fulls.first_capacity.value_or(0));
  // A heap that its live set crowds is too small at any start.
  if (size < 2 * start || (run.settings.max_heap && 10 * live_at_most(run) > 6 * heap_size(run))) return std::nullopt;

  Found found{.cost = by_fulls ? growing.paused : run.trends.of(Motive::heap).pauses.paused,
              .remedy = "Start the heap at {new_heap_bytes}. It then keeps that much, even when it is idle.",
              .options = {hotspot::size_option("-Xms", size)},
              .is_shown_by = stops_for(model::is_for_room)};
  found.add(by_fulls ? "{count} full collections took {paused_ns} while the heap grew from {from_bytes} to {to_bytes}."
                     : "The heap started at {from_bytes}, and its young generation stayed tiny: {count} collections "
                       "took {paused_ns}.",
            {{"count", by_fulls ? growing.count : run.trends.young.collections},
             {"paused_ns", found.cost.ns()},
             {"from_bytes", start},
             {"to_bytes", reached},
             {"new_heap_bytes", size}});
  return found;
}

}  // namespace

constinit const FindingKind heap_growth{
    .code = "heap_growth",
    .title = "The heap starts too small",
    .found_when =
        "Three full collections, and most of all, only grew the heap, and they took 100 ms. Or the heap started at an "
        "eighth of its limit, and a young generation below 16 MiB paused the run for a tenth of its time.",
    .order = 55,
    .find = find_heap_growth,
    .suits_any_runtime = true,
};

}  // namespace gcmeter::analysis::findings
