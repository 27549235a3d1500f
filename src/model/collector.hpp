#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string_view>

namespace gcmeter::model {

enum class Collector : std::uint8_t {
  serial,
  parallel,
  cms,
  g1,
  zgc,
  shenandoah,
  epsilon,
  gencon,
  balanced,
  optthruput,
  optavgpause
};

/// All that code outside a runtime's folder may ask about a collector.
struct CollectorTraits {
  std::string_view word{};   ///< In a profile.
  std::string_view title{};  ///< For people.
  /// For a narrow column. Only a collector that has a mode with generations and one without has it.
  std::string_view generational_word{};
  bool collects = true;
  bool has_workers = true;
  bool has_generations = true;
  bool is_concurrent = false;          ///< Its workers mostly run beside the application, and its pauses are brief.
  bool has_concurrent_cycles = false;  ///< Beside its ordinary pauses.
  bool has_fixed_generations = false;  ///< Otherwise each may grow to the whole heap.
  bool lacks_polls_in_loops = false;   ///< By default, compiled counted loops do not check for safepoints.

  constexpr bool has_modes() const { return !generational_word.empty(); }
};

/// In the order of `Collector`.
inline constexpr auto collectors = std::to_array<CollectorTraits>({
    {.word = "serial",
     .title = "Serial",
     .has_workers = false,
     .has_fixed_generations = true,
     .lacks_polls_in_loops = true},
    {.word = "parallel", .title = "Parallel", .has_fixed_generations = true, .lacks_polls_in_loops = true},
    {.word = "cms",
     .title = "CMS",
     .has_concurrent_cycles = true,
     .has_fixed_generations = true,
     .lacks_polls_in_loops = true},
    {.word = "g1", .title = "G1", .has_concurrent_cycles = true},
    {.word = "zgc", .title = "ZGC", .generational_word = "zgc-gen", .is_concurrent = true},
    {.word = "shenandoah", .title = "Shenandoah", .generational_word = "shen-gen", .is_concurrent = true},
    {.word = "epsilon", .title = "Epsilon", .collects = false},
    {.word = "gencon", .title = "gencon", .has_concurrent_cycles = true, .has_fixed_generations = true},
    {.word = "balanced", .title = "balanced", .has_concurrent_cycles = true},
    {.word = "optthruput", .title = "optthruput", .has_generations = false},
    {.word = "optavgpause", .title = "optavgpause", .has_generations = false, .has_concurrent_cycles = true},
});

/// The defaults, for one that is unknown or of a later release.
constexpr CollectorTraits traits_of(std::optional<Collector> collector) {
  const std::size_t index = collector ? static_cast<std::size_t>(*collector) : collectors.size();
  return index < collectors.size() ? collectors.at(index) : CollectorTraits{};
}

}  // namespace gcmeter::model
