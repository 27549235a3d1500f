#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "gcmeter/figures.hpp"

namespace gcmeter {

enum class CollectorId : std::uint32_t {};
enum class PartId : std::uint32_t {};

/// The part that `Cycle::termination` times. Every phase with a part has it, and a phase with no other may list it.
inline constexpr PartId termination_part{0};

struct PhaseOptions {
  std::string name{};
  /// A child takes its parent's if none is given. A pause that is inside no other pause is one of the host's pauses.
  std::optional<Kind> kind{};
  std::optional<PhaseId> parent{};
  std::vector<PartId> parts{};  ///< What its workers do.
  bool aggregates = false;      ///< It, its parts and its descendants may be entered many times in a cycle.
};

struct CollectorOptions {
  /// It stops the application, and leaves only the live set. Its pauses count as full collections.
  bool whole_heap = false;
  /// What it had done before the meter was made. They add to its counts, and to no time.
  std::uint64_t earlier_cycles = 0;
  std::uint64_t earlier_objects = 0;
};

struct PartOptions {
  bool cumulative = false;  ///< A worker may enter it many times in a phase.
};

namespace detail {
struct Layout;
}

/// What a collector will time. A `Meter` copies it. A declaration that makes no sense throws std::invalid_argument.
class Phases {
 public:
  /// A kind of cycle, such as young or old. jstat shows the pauses of the first three as YGC, FGC and CGC. If none is
  /// declared there is one, called "GC".
  CollectorId add_collector(std::string name, CollectorOptions options = {});

  /// Its name must differ from those of its siblings.
  PhaseId add(PhaseOptions phase);

  /// A sub-phase of workers, for any number of phases.
  PartId add_part(std::string name, PartOptions options = {});

 private:
  friend struct detail::Layout;
  struct Part {
    std::string name;
    PartOptions options;
  };

  std::vector<std::string> collectors_;
  std::vector<CollectorOptions> collector_options_;
  std::vector<PhaseOptions> phases_;
  std::vector<Part> parts_{{"Termination", {.cumulative = true}}};
};

}  // namespace gcmeter
