#include "runtimes/hotspot/gc_phrases.hpp"

#include <algorithm>
#include <array>

namespace gcmeter::runtimes::hotspot {
namespace {

using enum model::Collector;

struct Phrase {
  std::string_view prefix;
  model::Collector collector;
  bool certain = true;
};

constexpr auto announcements = std::to_array<Phrase>({
    {"Using Serial", serial},
    {"Using Parallel", parallel},
    {"Using Concurrent Mark Sweep", cms},
    {"Using G1", g1},
    {"Using The Z Garbage Collector", zgc},
    {"Using Shenandoah", shenandoah},
    {"Using Epsilon", epsilon},
    {"Using Epsilon GC", epsilon},
});

/// The first that fits decides.
constexpr auto clues = std::to_array<Phrase>({
    {"G1", g1},
    {"GC pause", g1},
    {"GC remark", g1},
    {"GC cleanup", g1},
    {"GC concurrent-", g1},
    {"Pause Young (Normal)", g1},
    {"Pause Young (Concurrent ", g1},
    {"Pause Young (Prepare Mixed)", g1},
    {"Pause Young (Mixed)", g1},
    {"Pause Mixed", g1},
    {"Pause Cleanup", g1},
    {"Concurrent Cycle", g1},
    {"Concurrent Mark Cycle", g1},
    {"Concurrent Undo Cycle", g1},
    {"Eden regions", g1},
    {"garbage-first heap", g1},

    {"PSYoungGen", parallel},
    {"PSOldGen", parallel},
    {"ParOldGen", parallel},
    {"ParallelScavenge", parallel},
    {"ParallelOld", parallel},
    {"ParallelGC", parallel},
    {"ParallelCollect", parallel},
    {"Ergonomics", parallel},

    {"CMS", cms},
    {"1 CMS", cms},
    {"ASCMS", cms},
    {"ConcurrentMarkSweep", cms},
    {"concurrent mark-sweep generation", cms},
    {"Concurrent Sweep", cms},
    {"Concurrent Abortable Preclean", cms},
    {.prefix = "ParNew", .collector = cms, .certain = false},
    {.prefix = "ASParNew", .collector = cms, .certain = false},
    {.prefix = "Pause Initial Mark", .collector = cms, .certain = false},

    {"Tenured", serial},
    {"SerialCollect", serial},
    {.prefix = "DefNew", .collector = serial, .certain = false},

    {"Pause Mark ", zgc},
    {"Pause Relocate Start", zgc},
    {"Garbage Collection", zgc},
    {"Minor Collection", zgc},
    {"Major Collection", zgc},
    {"ZGC", zgc},
    {"ZMark", zgc},
    {"XMark", zgc},
    {"ZOperation", zgc},

    {"Shenandoah", shenandoah},
    {"Pause Init ", shenandoah},
    {"Pause Final ", shenandoah},
    {"Pause Degenerated", shenandoah},
    {"Concurrent marking", shenandoah},
    {"Concurrent cleanup", shenandoah},

    {"Epsilon", epsilon},
});

constexpr auto main_zgc_phases = std::to_array<std::string_view>(
    {"Concurrent Mark", "Concurrent Mark Continue", "Concurrent Mark Free", "Concurrent Process Non-Strong",
     "Concurrent Process Non-Strong References", "Concurrent Reset Relocation Set", "Concurrent Select Relocation Set",
     "Concurrent Prepare Relocation Set", "Concurrent Destroy Detached Pages", "Concurrent Relocate",
     "Concurrent Remap Roots", "Concurrent Unload Classes"});

}  // namespace

std::optional<model::Collector> collector_announced(std::string_view line) {
  const auto* const found = std::ranges::find(announcements, line, &Phrase::prefix);
  return found != announcements.end() ? std::optional{found->collector} : std::nullopt;
}

std::optional<Clue> clue_in(std::string_view name) {
  if (name == "Z") return Clue{zgc, true};
  const auto* const found =
      std::ranges::find_if(clues, [&](const Phrase& clue) { return name.starts_with(clue.prefix); });
  return found == clues.end() ? std::nullopt : std::optional{Clue{found->collector, found->certain}};
}

bool is_main_zgc_phase(std::string_view name) {
  return std::ranges::find(main_zgc_phases, name) != main_zgc_phases.end();
}

}  // namespace gcmeter::runtimes::hotspot
