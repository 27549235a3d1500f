#include <fmt/format.h>

#include "findings/collections.hpp"
#include "findings/holders.hpp"

namespace gcmeter::findings {
namespace {

using HolderKind = model::Holder::Kind;

/// A JVM that does nothing has a few MiB, and half of those may be one table of the JDK's.
constexpr std::int64_t least_held = 8 * mebibyte;

std::string_view remedy_for(HolderKind kind) {
  if (kind == HolderKind::thread_local_values)
    return "A pool's threads outlive the work that set a thread local. Call its remove() when that work ends.";
  if (kind == HolderKind::class_loaders)
    return "One reference to an object or a class keeps its whole loader. Clear the first field of the path that "
           "outlives the loader, as when an application is undeployed.";
  if (kind == HolderKind::finalizer_queue)
    return "One thread runs all finalizers, and it is blocked or too slow. Close those objects instead, or use a "
           "Cleaner.";
  return "If it should not be that large, remove what is done with, or give it a bound.";
}

std::optional<Found> find_heap_holder(const Case& c) {
  if (!c.run.contents) return std::nullopt;
  const model::HeapContents& contents = *c.run.contents;
  const auto holder = std::ranges::find_if(contents.holders, [&](const model::Holder& each) {
    const double least_share = each.kind == HolderKind::structure ? 0.5 : 0.2;
    return each.kind == HolderKind::class_loaders ||
           (share_of(each, contents) >= least_share && each.retained >= least_held);
  });
  if (holder == contents.holders.end()) return std::nullopt;
  Found found{"That is {retained_bytes} of the {reachable_bytes} that are strongly reachable, by the path {path}.",
              {{"retained_bytes", holder->retained},
               {"reachable_bytes", contents.reachable.value_or(0)},
               {"path", fmt::format("{}", fmt::join(holder->path, " -> "))}}};
  found.title =
      fmt::format("{:.0f}% of the heap is kept by {}", 100 * share_of(*holder, contents), holder_text(*holder));
  if (holder->kind == HolderKind::class_loaders) {
    found.title = "The heap keeps " + holder_text(*holder);
    found.add("{copies} of them have the class {class}, and their classes also fill Metaspace.",
              {{"copies", holder->elements}, {"class", holder->element}});
  }
  if (holder->growth) {
    found.add("Since the first dump it has {change} by {growth_bytes}.",
              {{"change", *holder->growth < 0 ? "shrunk" : "grown"}, {"growth_bytes", std::abs(*holder->growth)}});
  } else {
    found.add(
        "One dump cannot show that anything leaks, because a cache looks the same. A GC log or a later dump can.");
  }
  found.remedy = remedy_for(holder->kind);
  return found;
}

}  // namespace

constinit const FindingKind heap_holder{
    .code = "heap_holder",
    .title = "One structure keeps most of the heap",
    .found_when =
        "In a heap dump, one holder keeps 8 MiB and half of what is reachable. A fifth is enough for thread locals and "
        "the finalizer queue. Five class loaders that have the same class count at any size, and so do 200 of one "
        "kind.",
    .cause = "A cache, a queue or a registry keeps what is put into it.",
    .usual_cure = "Bound or clear the field that is named.",
    .find = find_heap_holder,
    .needs = FindingKind::Needs::a_heap_dump,
};

}  // namespace gcmeter::findings
