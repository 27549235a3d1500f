#include "runtimes/hotspot/sizing.hpp"

namespace gcmeter::runtimes::hotspot {
namespace {

constexpr std::int64_t fewest_for_code = 10;
constexpr std::int64_t usual_cache = 240 * mebibyte;
constexpr std::int64_t largest_cache = 2000 * mebibyte;

std::optional<Found> find_code_cache_full(const Case& c) {
  const model::Trends::ByMotive& these = c.trends.of(Motive::code_cache);
  const bool are_many =
      these.collections >= fewest_for_code && (c.matters(these.pauses) || are_frequent(c, these.collections));
  if (!are_many && !c.trends.code_cache_filled) return std::nullopt;
  Found found = these.collections > 0 ? collections_for(c, Motive::code_cache, "to free compiled code") : Found{};
  if (c.trends.code_cache_filled) found.add("The JVM said that the cache was full, and stopped compiling.", {});
  if (const auto size = c.run.settings.code_cache) found.add("The cache has {limit_bytes}.", {{"limit_bytes", *size}});
  const std::int64_t now = c.run.settings.code_cache.value_or(usual_cache);
  if (now >= largest_cache) return found;
  const std::int64_t size = std::clamp(rounded_up(6 * now), usual_cache, largest_cache);
  found.options = {size_option("-XX:ReservedCodeCacheSize=", size)};
  found.facts.emplace_back("new_limit_bytes", size);
  found.remedy = "Reserve {new_limit_bytes} for compiled code. Only the part that fills takes memory.";
  return found;
}

}  // namespace

constinit const FindingKind code_cache_full{
    .code = "code_cache_full",
    .title = "The code cache is too small",
    .found_when =
        "The JVM said that the code cache was full. Or ten collections were for it, and either matter or come every "
        "ten seconds.",
    .cause = "Compiled code has outgrown its space.",
    .usual_cure = "Raise `-XX:ReservedCodeCacheSize`.",
    .find = find_code_cache_full,
    .remedy = "The cache cannot be larger. Generate less code at run time.",
};

}  // namespace gcmeter::runtimes::hotspot
