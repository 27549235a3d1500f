#pragma once

#include <array>
#include <cstdint>
#include <string_view>

namespace gcmeter::model {

enum class Collector : std::uint8_t { serial, parallel, cms, g1, zgc, shenandoah, epsilon };

/// For people.
constexpr std::string_view title_of(Collector collector) {
  constexpr auto titles =
      std::to_array<std::string_view>({"Serial", "Parallel", "CMS", "G1", "ZGC", "Shenandoah", "Epsilon"});
  return titles.at(static_cast<std::size_t>(collector));
}

}  // namespace gcmeter::model
