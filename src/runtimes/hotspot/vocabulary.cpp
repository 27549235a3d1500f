// What HotSpot's names for pauses, phases and VM operations mean, in its logs and in its recordings.
#include <algorithm>
#include <array>

#include "runtimes/hotspot/hotspot.hpp"

namespace gcmeter::runtimes::hotspot {
namespace {

using model::Reason;
using model::Work;

constexpr auto pause_words = std::to_array<Wording<Reason>>({
    {"pause mark", Reason::marking},  // Generational ZGC has "Young" before these two.
    {"pause relocate", Reason::marking},
    {"prepare mixed", Reason::young},
    {"mixed", Reason::mixed},
    {"young", Reason::young},
    {"degenerated", Reason::full},
    {"full", Reason::full},
    {"mark", Reason::marking},
    {"cleanup", Reason::marking},
    {"pause init", Reason::marking},
    {"pause final", Reason::marking},
    {"gc", Reason::young},       // The plain "GC" of an old log, and the "GC Pause" of a recording.
    {"pause", Reason::marking},  // Polling knows no more of a concurrent collector's pauses.
});

/// A phase that is not here, such as "Evacuate Collection Set", is split by the phases inside it.
constexpr auto phase_words = std::to_array<Wording<Work>>({
    {"terminat", Work::idle_workers},
    // These have words that mean something else further down.
    {"update ref", Work::compacting},
    {"adjust", Work::compacting},
    {"refprocessor", Work::roots},
    {"root region", Work::marking},
    {"rescan", Work::marking},

    {"dedup", Work::strings},
    {"table fixup", Work::strings},
    {"queue fixup", Work::strings},
    {"stringtable", Work::strings},
    {"string table", Work::strings},
    {"symbol table", Work::strings},

    {"unload", Work::class_unloading},
    {"classloaderdata", Work::class_unloading},
    {"purge class", Work::class_unloading},
    {"purge metaspace", Work::class_unloading},
    {"system purge", Work::class_unloading},
    {"complete cleaning", Work::class_unloading},

    {"reference", Work::references},
    {"ref proc", Work::references},
    {"ref-proc", Work::references},
    {"ref enq", Work::references},
    {"weak refs", Work::references},

    {"heap roots", Work::remembered_sets},
    {"scanhr", Work::remembered_sets},
    {"scan rs", Work::remembered_sets},
    {"scanrs", Work::remembered_sets},
    {"update rs", Work::remembered_sets},
    {"updaters", Work::remembered_sets},
    {"mergers", Work::remembered_sets},
    {"mergelb", Work::remembered_sets},
    {"log buffers", Work::remembered_sets},
    {"remembered", Work::remembered_sets},
    {"card", Work::remembered_sets},
    {"clear ct", Work::remembered_sets},

    {"root", Work::roots},

    {"object copy", Work::copying},
    {"objcopy", Work::copying},
    {"scavenge", Work::copying},
    {"evacuation", Work::copying},

    {"compact", Work::compacting},
    {"summary phase", Work::compacting},
    {"new object addresses", Work::compacting},
    {"move objects", Work::compacting},

    {"mark", Work::marking},
    {"finish queues", Work::marking},
});

bool is_gc_operation(std::string_view operation) {
  constexpr auto prefixes = std::to_array<std::string_view>(
      {"G1", "CGC_", "CMS_", "GenCollect", "ParallelGC", "ParallelCollect", "Serial", "Shenandoah", "CollectFor",
       "ZMark", "ZRelocate", "ZOperation", "ZVerify", "XMark", "XRelocate", "XVerify", "Epsilon"});
  return std::ranges::any_of(prefixes, [&](std::string_view prefix) { return operation.starts_with(prefix); });
}

}  // namespace

Meaning HotSpot::meaning_of(std::string_view name) const {
  const bool starts_cycle = name.ends_with("(Concurrent Start)") || name.ends_with("(initial-mark)") ||
                            name.ends_with("Initial Mark") || name.ends_with("Initial Mark)");
  return {motive_of(name),
          look_up(pause_words, name).value_or(Reason::unknown),
          look_up(phase_words, name),
          name == "Concurrent Sweep" || name.ends_with("CMS-concurrent-sweep"),
          !is_gc_operation(name),
          starts_cycle};
}

}  // namespace gcmeter::runtimes::hotspot
