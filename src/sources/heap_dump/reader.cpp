#include "sources/heap_dump/reader.hpp"

#include "core/text.hpp"
#include "sources/heap_dump/holders.hpp"
#include "sources/heap_dump/paths.hpp"
#include "sources/heap_dump/sizes.hpp"
#include "sources/input/mapped.hpp"
#include "sources/proc/cgroup.hpp"

namespace gcmeter::sources::heap_dump {
namespace {

using Kind = Objects::Kind;

/// What one worker has counted. Workers keep apart in memory.
struct alignas(64) Tally {
  std::vector<std::pair<std::int64_t, std::int64_t>> by_kind;
  std::uint64_t references = 0;
  std::int64_t queued_finalizers = 0;
};

Tally count_objects(const Objects& objects, const Sizes& sizes) {
  const Kind of_classes = objects.kind_named("java.lang.Class").value_or(0);
  std::vector<Tally> tallies(worker_count());
  for (Tally& tally : tallies) tally.by_kind.resize(objects.shapes.size());
  objects.for_each([&](std::size_t worker, const Object& object, Kind kind) {
    Tally& tally = tallies[worker];
    auto& [count, bytes] = tally.by_kind[object.kind == Object::Kind::type ? of_classes : kind];
    ++count;
    bytes += static_cast<std::int64_t>(sizes.of(object, kind));
    tally.queued_finalizers += objects.awaits_finalizer(object, kind) ? 1 : 0;
    objects.for_each_reference(object, kind, [&tally](Id, Id) { ++tally.references; });
  });
  Tally& all = tallies.front();
  for (const Tally& own : std::span{tallies}.subspan(1)) {
    for (std::size_t kind = 0; kind < all.by_kind.size(); ++kind)
      all.by_kind[kind] = {all.by_kind[kind].first + own.by_kind[kind].first,
                           all.by_kind[kind].second + own.by_kind[kind].second};
    all.references += own.references;
    all.queued_finalizers += own.queued_finalizers;
  }
  return std::move(all);
}

void require_memory(std::uint64_t objects, std::uint64_t references) {
  const auto needed = static_cast<std::int64_t>((24 * objects) + (4 * references));
  if (const std::int64_t free = proc::free_memory(); free > 0 && needed > free) {
    throw InputError{"its {} objects need {} of memory, and {} are free", objects, core::size_text(needed),
                     core::size_text(free)};
  }
}

Graph graph_of(const Objects& objects) {
  Array<std::uint32_t> counts{objects.addresses.count() + std::size_t{1}};
  objects.for_each([&](std::size_t, const Object& object, Kind kind) {
    std::uint32_t count = 0;
    objects.for_each_reference(object, kind, [&count](Id, Id) { ++count; });
    if (count > 0) counts[objects.addresses(object.id)] = count;
  });
  Graph graph{Offsets<>{std::move(counts)}, {}};
  graph.targets = Array<Node>{graph.first.total()};
  objects.for_each([&](std::size_t, const Object& object, Kind kind) {
    if (object.kind == Object::Kind::primitives) return;
    std::uint64_t edge = graph.first[objects.addresses(object.id)];
    objects.for_each_reference(object, kind, [&](Id target, Id) { graph.targets[edge++] = objects.addresses(target); });
  });
  return graph;
}

Retained retained_in(const Objects& objects, const Sizes& sizes, const Progress& progress) {
  progress("reading the references");
  Graph graph = graph_of(objects);
  progress("finding what keeps each object");
  Retained retained{dominators_of(std::move(graph), roots_of(objects),
                                  [&](const BackReferences& references) {
                                    objects.for_each([&](std::size_t, const Object& object, Kind kind) {
                                      if (object.kind == Object::Kind::primitives) return;
                                      const Node from = objects.addresses(object.id);
                                      objects.for_each_reference(object, kind, [&](Id to, Id) {
                                        references.add(from, objects.addresses(to));
                                      });
                                    });
                                  }),
                    {},
                    {}};
  const Dominators& tree = retained.tree;
  retained.bytes = Array<std::uint64_t>{tree.count};
  retained.kind = Array<Kind>{tree.count};
  objects.for_each([&](std::size_t, const Object& object, Kind kind) {
    const Node number = tree.number[objects.addresses(object.id)];
    if (number == 0) return;
    retained.bytes[number] = sizes.of(object, kind);
    retained.kind[number] = kind + static_cast<Kind>(object.kind == Object::Kind::type ? objects.shapes.size() : 0);
  });
  for (Node number = tree.count - 1; number > 0; --number)
    retained.bytes[tree.parent[number]] += retained.bytes[number];
  return retained;
}

/// Holders of one class that are reached in the same way are a group, whichever thread they belong to.
void add_holder(model::Holder holder, std::vector<model::Holder>& all) {
  const auto fields = [](const model::Holder& each) {
    return std::span{each.path}.subspan(each.path.size() > 1 && each.path[0].starts_with("the thread") ? 1 : 0);
  };
  const auto is_thread_local = [](const std::string& step) { return step.starts_with(thread_local_step); };
  if (holder.kind == model::Holder::Kind::structure && std::ranges::any_of(holder.path, is_thread_local))
    holder.kind = model::Holder::Kind::thread_local_values;
  const auto same = std::ranges::find_if(all, [&](const model::Holder& each) {
    return each.type == holder.type && each.kind == holder.kind && std::ranges::equal(fields(each), fields(holder));
  });
  if (same == all.end()) return all.push_back(std::move(holder));
  same->count += holder.count;
  same->retained += holder.retained;
  if (same->element == holder.element) same->elements += holder.elements;
}

void add_holders(const Objects& objects, const Sizes& sizes, const Tally& tally, const Progress& progress,
                 model::HeapContents& contents) {
  constexpr std::size_t most_holders = 20;
  require_memory(objects.addresses.count(), tally.references);
  Holders holders = holders_in(objects, retained_in(objects, sizes, progress), tally.queued_finalizers);
  contents.reachable = holders.reachable;
  contents.tree = std::move(holders.tree);
  progress("finding the paths");
  Paths paths{objects};
  std::ranges::stable_sort(holders.found, std::greater{}, [](const FoundHolder& each) { return each.holder.retained; });
  for (FoundHolder& found : holders.found) {
    found.holder.path = paths.to(found.node);
    add_holder(std::move(found.holder), contents.holders);
  }
  std::ranges::stable_sort(contents.holders, std::greater{}, &model::Holder::retained);
  contents.holders.resize(std::min(contents.holders.size(), most_holders));
  contents.failed_thread = paths.failed_thread();
}

}  // namespace

model::HeapContents contents_of(std::string_view bytes, const Progress& on_progress) {
  const Progress progress = on_progress ? on_progress : [](std::string_view) {};
  progress("listing the objects");
  const Objects objects{bytes};
  const Sizes sizes{objects};
  const Tally tally = count_objects(objects, sizes);
  model::HeapContents contents{.is_partial = objects.file.is_cut, .layout = sizes.description()};
  for (std::size_t kind = 0; kind < tally.by_kind.size(); ++kind) {
    const auto [count, size] = tally.by_kind[kind];
    if (count > 0) contents.classes.push_back({objects.shapes[kind].name, count, size});
    contents.objects += count;
    contents.bytes += size;
  }
  model::Snapshot& snapshot = contents.snapshots.emplace_back(model::Snapshot{.bytes = contents.bytes});
  // Any later time would not fit the clock.
  if (const std::int64_t ms = objects.file.epoch_ms; ms > 0 && ms < std::int64_t{1} << 42)
    snapshot.time = std::chrono::system_clock::time_point{std::chrono::milliseconds{ms}};
  if (!contents.is_partial) add_holders(objects, sizes, tally, progress, contents);
  return contents;
}

model::HeapContents read_dump(const input::Input& file, const Progress& progress) {
  if (progress && file.plain_path.empty()) progress("unpacking");
  const input::Mapped mapped{file};
  return contents_of(mapped.bytes(), progress);
}

}  // namespace gcmeter::sources::heap_dump
