#include "meter/jfr/metadata.hpp"

#include <utility>
#include <vector>

#include "jfr_writer/description.hpp"

namespace gcmeter::detail::jfr {

std::string metadata_event() {
  using jfr_writer::Element;
  using jfr_writer::field;
  using enum jfr_writer::Holds;
  std::vector<Element> types;
  const auto add = [&types](auto type, const std::string& name, const std::string& title, std::vector<Element> fields) {
    types.push_back(jfr_writer::event_type(static_cast<std::uint64_t>(type), name, title, std::move(fields)));
  };
  const Element duration = field("duration", time, "Duration");
  const Element gc_id = field("gcId", id, "GC Identifier");
  const Element worker_id = field("gcWorkerId", id, "GC Worker Identifier");
  const Element phase_id = field("phaseId", small_number, "Phase Identifier");
  const Element name = field("name", text, "Name");
  const Element cause = field("cause", text, "Cause");
  const Element whole = field("wholeHeap", flag, "Whole Heap");
  const Element capacity = field("capacity", bytes, "Capacity");
  const Element objects = field("objects", number, "Objects Collected");

  add(Type::collection, "jdk.GarbageCollection", "Garbage Collection",
      {duration, gc_id, name, cause, field("sumOfPauses", time, "Sum of Pauses"),
       field("longestPause", time, "Longest Pause")});
  add(Type::heap_summary, "jdk.GCHeapSummary", "Heap Summary",
      {gc_id, field("when", text, "When"), field("heapUsed", bytes, "Heap Used")});
  for (std::size_t level = 0; level <= deepest_level; ++level) {
    const std::string suffix = level == 0 ? "" : "Level" + std::to_string(level);
    const std::string title = level == 0 ? "" : " Level " + std::to_string(level);
    add(static_cast<std::size_t>(Type::pause) + level, "jdk.GCPhasePause" + suffix, "GC Phase Pause" + title,
        {duration, gc_id, name});
    add(static_cast<std::size_t>(Type::concurrent) + level, "jdk.GCPhaseConcurrent" + suffix,
        "GC Phase Concurrent" + title, {duration, gc_id, name});
  }
  add(Type::parallel, "jdk.GCPhaseParallel", "GC Phase Parallel", {duration, gc_id, worker_id, name});

  add(Type::recording, "gcmeter.Recording", "Recording",
      {field("format", small_number, "Format Version"), field("pid", number, "Process Identifier"), name,
       field("runtime", text, "Runtime"), field("droppedEvents", number, "Dropped Events"),
       field("writeError", number, "Last Error Number")});
  add(Type::host, "gcmeter.Host", "Host", {field("version", text, "Version"), field("maxHeap", bytes, "Largest Heap")});
  add(Type::earlier_cycles, "gcmeter.EarlierCycles", "Cycles Before the Recording",
      {name, field("cycles", number, "Cycles"), objects});
  add(Type::phase_definition, "gcmeter.PhaseDefinition", "Phase Definition",
      {phase_id, field("parentId", small_number, "Parent, or -1"), name, field("pause", flag, "Pause")});
  add(Type::phase, "gcmeter.Phase", "Phase",
      {duration, gc_id, phase_id, field("gross", time, "Gross Time"), field("reach", time, "Time to Stop the World"),
       cause, whole});
  add(Type::worker, "gcmeter.WorkerPhase", "Worker Phase",
      {duration, gc_id, phase_id, worker_id, name, field("items", number, "Work Items or Termination Attempts")});
  add(Type::cycle_memory, "gcmeter.CycleMemory", "Memory of a Cycle",
      {gc_id, whole, capacity, field("allocated", bytes, "Allocated"), objects});
  add(Type::pool, "gcmeter.Pool", "Pool",
      {gc_id, name, field("before", bytes, "Used Before"), field("after", bytes, "Used After"), capacity});
  add(Type::stall, "gcmeter.AllocationStall", "Allocation Stall", {duration});
  const Element cpu = field("cpuTime", time, "CPU Time");
  const Element operations = field("gcOperations", time, "CPU Time in GC Operations");
  add(Type::group_cpu, "gcmeter.GroupCPUTime", "CPU Time of a Thread Group",
      {name, field("gc", flag, "GC"), field("threads", number, "Threads"), cpu, operations});
  add(Type::process_cpu, "gcmeter.ProcessCPUTime", "CPU Time of the Process",
      {cpu, operations, field("complete", flag, "No Time Is Missing")});
  return jfr_writer::metadata_event(types);
}

}  // namespace gcmeter::detail::jfr
