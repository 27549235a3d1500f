#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string_view>

namespace gcmeter::model {

enum class Runtime : std::uint8_t { hotspot, native, boehm, openj9 };

/// All that output may ask about a runtime. What it does is in `runtimes::Runtime`.
struct RuntimeTraits {
  std::string_view word{};   ///< In a profile.
  std::string_view title{};  ///< For people. Empty where the host or the version says it better.
  bool is_jvm = false;
  bool uses_the_library = false;      ///< Its figures come from libgcmeter, or from its threads alone.
  bool stops_for_other_work = false;  ///< It has safepoints that are not for GC.
};

/// In the order of `Runtime`.
inline constexpr auto runtime_traits = std::to_array<RuntimeTraits>({
    {.word = "hotspot", .is_jvm = true, .stops_for_other_work = true},
    {.word = "native", .uses_the_library = true},
    {.word = "boehm", .title = "Boehm GC", .uses_the_library = true},
    {.word = "openj9", .title = "OpenJ9", .is_jvm = true},
});

/// The defaults, for one that is unknown or of a later release.
constexpr RuntimeTraits traits_of(std::optional<Runtime> runtime) {
  const std::size_t index = runtime ? static_cast<std::size_t>(*runtime) : runtime_traits.size();
  return index < runtime_traits.size() ? runtime_traits.at(index) : RuntimeTraits{};
}

}  // namespace gcmeter::model
