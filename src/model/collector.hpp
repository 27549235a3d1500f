#pragma once

#include <array>
#include <cstdint>
#include <string_view>

namespace gcmeter::model {

enum class Collector : std::uint8_t { serial, parallel, cms, g1, zgc, shenandoah, epsilon };

struct CollectorNames {
  std::string_view id;     ///< In a profile.
  std::string_view title;  ///< For people.
};

constexpr CollectorNames names_of(Collector collector) {
  constexpr std::array<CollectorNames, 7> names{{
      {"serial", "Serial"},
      {"parallel", "Parallel"},
      {"cms", "CMS"},
      {"g1", "G1"},
      {"zgc", "ZGC"},
      {"shenandoah", "Shenandoah"},
      {"epsilon", "Epsilon"},
  }};
  return names.at(static_cast<std::size_t>(collector));
}

}  // namespace gcmeter::model
