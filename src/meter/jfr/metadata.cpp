#include "meter/jfr/metadata.hpp"

#include <map>
#include <utility>
#include <vector>

#include "meter/jfr/encoder.hpp"

namespace gcmeter::detail::jfr {
namespace {

struct Element {
  std::string name;
  std::vector<std::pair<std::string, std::string>> attributes{};
  std::vector<Element> children{};
};

/// The ids of the types of fields and annotations.
enum Basic : std::uint8_t {
  boolean = 2,
  int32,
  int64,
  string,
  label,
  category,
  content,
  timestamp,
  timespan,
  amount,
  natural
};

Element annotation(Basic type, const std::string& value = "") {
  Element element{"annotation", {{"class", std::to_string(type)}}};
  if (!value.empty()) element.attributes.emplace_back("value", value);
  return element;
}

Element field(const std::string& name, Basic type, const std::string& title, std::vector<Element> annotations = {}) {
  annotations.push_back(annotation(label, title));
  return {"field", {{"name", name}, {"class", std::to_string(type)}}, std::move(annotations)};
}

Element time_field(const std::string& name, const std::string& title) {
  return field(name, int64, title, {annotation(timespan, "TICKS")});
}

void add_basic_types(std::vector<Element>& types) {
  const auto add = [&](Basic id, const char* name) -> Element& {
    return types.emplace_back(Element{"class", {{"name", name}, {"id", std::to_string(id)}}});
  };
  add(boolean, "boolean");
  add(int32, "int");
  add(int64, "long");
  add(string, "java.lang.String");
  const auto add_annotation = [&](Basic id, const char* name, std::vector<Element> children) {
    Element& type = add(id, name);
    type.attributes.emplace_back("superType", "java.lang.annotation.Annotation");
    type.children = std::move(children);
  };
  const Element value{"field", {{"name", "value"}, {"class", std::to_string(string)}}};
  Element values = value;
  values.attributes.emplace_back("dimension", "1");
  add_annotation(label, "jdk.jfr.Label", {value});
  add_annotation(category, "jdk.jfr.Category", {values});
  add_annotation(content, "jdk.jfr.ContentType", {});
  add_annotation(timestamp, "jdk.jfr.Timestamp", {value, annotation(content)});
  add_annotation(timespan, "jdk.jfr.Timespan", {value, annotation(content)});
  add_annotation(amount, "jdk.jfr.DataAmount", {value, annotation(content)});
  add_annotation(natural, "jdk.jfr.Unsigned", {annotation(content)});
}

void add_events(std::vector<Element>& types) {
  const auto add = [&](auto id, const std::string& name, const std::string& title, std::vector<Element> children) {
    children.insert(children.begin(), field("startTime", int64, "Start Time", {annotation(timestamp, "TICKS")}));
    children.push_back(annotation(label, title));
    children.push_back({"annotation", {{"class", std::to_string(category)}, {"value-0", "gcmeter"}}});
    const std::string number = std::to_string(static_cast<std::size_t>(id));
    types.push_back({"class", {{"name", name}, {"id", number}, {"superType", "jdk.jfr.Event"}}, std::move(children)});
  };
  const Element duration = time_field("duration", "Duration");
  const Element gc_id = field("gcId", int32, "GC Identifier", {annotation(natural)});
  const Element worker_id = field("gcWorkerId", int32, "GC Worker Identifier", {annotation(natural)});
  const Element phase_id = field("phaseId", int32, "Phase Identifier");
  const Element name = field("name", string, "Name");

  add(Type::collection, "jdk.GarbageCollection", "Garbage Collection",
      {duration, gc_id, name, field("cause", string, "Cause"), time_field("sumOfPauses", "Sum of Pauses"),
       time_field("longestPause", "Longest Pause")});
  add(Type::heap_summary, "jdk.GCHeapSummary", "Heap Summary",
      {gc_id, field("when", string, "When"), field("heapUsed", int64, "Heap Used", {annotation(amount, "BYTES")})});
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
      {field("format", int32, "Format Version"), field("pid", int64, "Process Identifier"), name,
       field("runtime", string, "Runtime"), field("droppedEvents", int64, "Dropped Events")});
  add(Type::phase_definition, "gcmeter.PhaseDefinition", "Phase Definition",
      {phase_id, field("parentId", int32, "Parent, or -1"), name, field("pause", boolean, "Pause")});
  add(Type::phase, "gcmeter.Phase", "Phase",
      {duration, gc_id, phase_id, time_field("gross", "Gross Time"), time_field("reach", "Time to Stop the World")});
  add(Type::worker, "gcmeter.WorkerPhase", "Worker Phase",
      {duration, gc_id, phase_id, worker_id, name, field("items", int64, "Work Items or Termination Attempts")});
  add(Type::stall, "gcmeter.AllocationStall", "Allocation Stall", {duration});
  const Element cpu = time_field("cpuTime", "CPU Time");
  const Element operations = time_field("gcOperations", "CPU Time in GC Operations");
  add(Type::group_cpu, "gcmeter.GroupCPUTime", "CPU Time of a Thread Group",
      {name, field("gc", boolean, "GC"), field("threads", int64, "Threads"), cpu, operations});
  add(Type::process_cpu, "gcmeter.ProcessCPUTime", "CPU Time of the Process",
      {cpu, operations, field("complete", boolean, "No Time Is Missing")});
}

/// Elements refer to their strings by position in a table.
class TreeEncoder {
 public:
  std::string encode(const Element& root) {
    add(root);
    std::string bytes;
    put(bytes, positions_.size());
    return bytes + strings_ + tree_;
  }

 private:
  void add(const std::string& text) {
    const auto [entry, is_new] = positions_.try_emplace(text, positions_.size());
    if (is_new) put(strings_, text);
    put(tree_, entry->second);
  }

  void add(const Element& element) {
    add(element.name);
    put(tree_, element.attributes.size());
    for (const auto& [key, value] : element.attributes) {
      add(key);
      add(value);
    }
    put(tree_, element.children.size());
    for (const Element& child : element.children) add(child);
  }

  std::map<std::string, std::size_t> positions_;
  std::string strings_;
  std::string tree_;
};

}  // namespace

std::string metadata_event() {
  Element types{"metadata"};
  add_basic_types(types.children);
  add_events(types.children);
  const Element root{"root", {}, {types, {"region", {{"locale", "en_US"}, {"gmtOffset", "0"}}}}};

  std::string bytes;
  // Its start, its duration and its id follow the type.
  for (const std::uint64_t value : {formats::jfr::metadata_type, std::uint64_t{0}, std::uint64_t{0}, std::uint64_t{1}})
    put(bytes, value);
  bytes += TreeEncoder{}.encode(root);
  finish_event(bytes, 0);
  return bytes;
}

}  // namespace gcmeter::detail::jfr
