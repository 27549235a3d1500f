#pragma once

#include <chrono>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "model/field.hpp"

/// What fills a heap, from dumps and class histograms. It has names and sizes, and none of the application's data.
namespace gcmeter::model {

struct ClassSize {
  std::string type{};
  std::int64_t count = 0;
  std::int64_t bytes = 0;
  std::optional<std::int64_t> growth{};

  static void fields(auto& field) {
    field(&ClassSize::type, {"class", "As in source. Classes of one name in several loaders are one row."});
    field(&ClassSize::count, {"count"});
    field(&ClassSize::bytes, {"bytes"});
    field(&ClassSize::growth,
          {"growth_bytes", Range::difference, "From the first dump or histogram to the last. Null with only one."});
  }
};

/// A place where memory gathers, or several of one kind.
struct Holder {
  enum class Kind : std::uint8_t { structure, thread_local_values, class_loaders, finalizer_queue };

  Kind kind{};
  std::string type{};
  std::int64_t retained = 0;
  std::int64_t count = 1;
  std::vector<std::string> path{};
  std::string element{};
  std::int64_t elements = 0;
  std::optional<std::int64_t> growth{};

  static void fields(auto& field) {
    field(&Holder::kind, {"kind"});
    field(&Holder::type, {"class"});
    field(&Holder::retained, {"retained_bytes", "What would be freed with it."});
    field(&Holder::count, {"count", "More than 1 for a group, whose path is that of a typical member."});
    field(&Holder::path, {"path", "The shortest strong one from a root, without the insides of collections."});
    field(&Holder::element, {"element_class", "What it mostly holds. It may be empty."});
    field(&Holder::elements, {"elements"});
    field(&Holder::growth, {"growth_bytes", Presence::if_set, Range::difference, "Since the first dump."});
  }
};

/// The objects of one class that those of the row's parent dominate.
struct Dominated {
  std::string type{};
  std::int64_t depth = 0;
  std::int64_t count = 0;
  std::int64_t retained = 0;

  static void fields(auto& field) {
    field(&Dominated::type, {"class"});
    field(&Dominated::depth, {"depth", "Its parent is the last row before it that has a lower one."});
    field(&Dominated::count, {"count"});
    field(&Dominated::retained, {"retained_bytes"});
  }
};

struct FailedThread {
  std::string name{};
  std::vector<std::string> stack{};

  static void fields(auto& field) {
    field(&FailedThread::name, {"name"});
    field(&FailedThread::stack, {"stack", "From the innermost method on."});
  }
};

/// A dump or a histogram that the contents come from.
struct Snapshot {
  std::string file{};
  std::optional<std::chrono::system_clock::time_point> time{};
  std::int64_t bytes = 0;

  static void fields(auto& field) {
    field(&Snapshot::file, {"file"});
    field(&Snapshot::time, {"time", "A histogram has none."});
    field(&Snapshot::bytes, {"bytes"});
  }
};

struct HeapContents {
  std::string text{};
  std::vector<Snapshot> snapshots{};
  std::int64_t objects = 0;
  std::int64_t bytes = 0;
  bool is_partial = false;
  std::optional<std::int64_t> reachable{};
  std::optional<std::string> layout{};
  std::vector<ClassSize> classes{};
  std::vector<Holder> holders{};
  std::vector<Dominated> tree{};
  std::optional<FailedThread> failed_thread{};

  /// Of several runs, those of the largest are kept.
  void add(const HeapContents& other) {
    if (other.bytes > bytes) *this = other;
  }

  static void fields(auto& field) {
    field(&HeapContents::text, {"text", "The answer, in sentences whose wording may change."});
    field(&HeapContents::snapshots, {"snapshots", "In order. The figures are those of the last."});
    field(&HeapContents::objects, {"objects"});
    field(&HeapContents::bytes, {"bytes"});
    field(&HeapContents::is_partial, {"partial", "The file was cut short, so the figures are lower bounds."});
    field(&HeapContents::reachable,
          {"reachable_bytes", "By strong references. The rest is garbage, or is kept by soft or weak references."});
    field(&HeapContents::layout, {"layout", "The sizes of headers and references, as a dump's addresses show them."});
    field(&HeapContents::classes, {"classes", "Largest first. Past 5,000, the rest are one row."});
    field(&HeapContents::holders, {"holders", "Largest first. They need a whole dump."});
    field(&HeapContents::tree, {"tree", Presence::if_set, "The dominator tree in tree order, without its small rows."});
    field(&HeapContents::failed_thread, {"failed_thread", Presence::if_set, "In a dump of an OutOfMemoryError."});
  }
};

/// The way by which sampled objects of a recording are kept alive.
struct LeakPath {
  std::vector<std::string> path{};
  std::int64_t samples = 0;

  static void fields(auto& field) {
    field(&LeakPath::path, {"path", "From a root to the last field that these samples share."});
    field(&LeakPath::samples, {"samples"});
  }
};

/// "byte[]" for "[B", and "java.lang.String" for "java/lang/String".
std::string class_as_in_source(std::string name);
/// Whether a path leaves out the steps that go through objects of this class.
bool is_collection_class(std::string_view type);
/// "HashMap" for "java.util.HashMap", and "Shop.carts" for the step "com.example.Shop.carts".
std::string without_package(std::string_view name);

}  // namespace gcmeter::model
