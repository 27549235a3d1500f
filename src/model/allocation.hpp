#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "model/detail.hpp"
#include "model/field.hpp"
#include "model/heap_contents.hpp"

/// Who allocates, and whose objects stay, from the samples of a recording. Bytes are the samples' weights.
namespace gcmeter::model {

/// It ends a list that was cut short, and holds the sum of the rest.
inline constexpr std::string_view all_others = "(other)";

struct AllocationSite {
  std::string method{};
  std::string type{};
  std::int64_t bytes = 0;

  static void fields(auto& field) {
    field(&AllocationSite::method, {"method", "The innermost frame outside the JDK, or else the innermost."});
    field(&AllocationSite::type, {"class"});
    field(&AllocationSite::bytes, {"bytes"});
  }
};

struct AllocatedClass {
  std::string type{};
  std::int64_t bytes = 0;

  static void fields(auto& field) {
    field(&AllocatedClass::type, {"class"});
    field(&AllocatedClass::bytes, {"bytes"});
  }
};

/// A box of the flame graph.
struct AllocationFrame {
  std::string method{};
  std::int64_t depth = 0;
  std::int64_t bytes = 0;

  static void fields(auto& field) {
    field(&AllocationFrame::method, {"method"});
    field(&AllocationFrame::depth, {"depth", "Its caller is the last one before it that is less deep."});
    field(&AllocationFrame::bytes, {"bytes", "With those of the methods that it called."});
  }
};

struct LeakSuspect {
  std::string method{};
  std::string type{};
  std::int64_t samples = 0;
  double spread = 0;

  static void fields(auto& field) {
    field(&LeakSuspect::method, {"method", "Where the objects were allocated."});
    field(&LeakSuspect::type, {"class"});
    field(&LeakSuspect::samples, {"samples", "The sampled objects that were still alive."});
    field(&LeakSuspect::spread, {"spread", "The share of the JVM's life from the first of them to the last."});
  }
};

/// What the samples of a recording show of the application's code.
struct CodeSamples {
  std::vector<AllocationSite> sites{};
  std::vector<AllocatedClass> classes{};
  std::vector<AllocationFrame> tree{};
  std::vector<LeakSuspect> leak_suspects{};
  std::vector<Trigger> explicit_callers{};
  std::vector<LeakPath> leak_paths{};

  void add(const CodeSamples& part);
  static constexpr bool is_flattened = true;
  static void fields(auto& field) {
    const auto add = [&field](auto member, std::string_view key, std::string_view help) {
      field(member, {key, Sum::by_hand, Join::always, Presence::if_set, help});
    };
    add(&CodeSamples::sites, "allocation_sites",
        "Largest first. They add up to the weight of all of a recording's samples.");
    add(&CodeSamples::classes, "allocation_classes", "The same, by class alone.");
    add(&CodeSamples::tree, "allocation_tree",
        "Of one run: the stacks that allocate, in tree order, without the smallest.");
    add(&CodeSamples::leak_suspects, "leak_suspects", "Of one run, with the likeliest first.");
    add(&CodeSamples::leak_paths, "leak_paths", "Of one run, with the most samples first.");
    add(&CodeSamples::explicit_callers, "system_gc_callers", "Of one run: the methods that called System.gc().");
  }
};

/// Sums equal entries, puts the largest first, and folds all but the first `most` into one.
void rank_sites(std::vector<AllocationSite>& sites, std::size_t most = 200);
void rank_classes(std::vector<AllocatedClass>& classes, std::size_t most = 50);
double bytes_of(const std::vector<AllocationSite>& sites);

}  // namespace gcmeter::model
