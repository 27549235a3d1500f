#include "runtimes/hotspot/sizing.hpp"

namespace gcmeter::runtimes::hotspot {
namespace {

/// Most applications pass the threshold a few times as they start.
constexpr std::int64_t ordinary_at_a_start = 5;
constexpr WallTime costly_start{std::chrono::seconds{1}};
constexpr std::int64_t usual_need = 256 * mebibyte;

std::optional<Found> find_metaspace_growth(const Case& c) {
  const model::Trends::ByMotive& these = c.trends.of(Motive::metaspace);
  // Parallel makes a young collection before each full one.
  const std::int64_t count = these.fulls.count > 0 ? these.fulls.count : these.collections;
  const bool are_many = count > ordinary_at_a_start && (c.matters(these.pauses) || are_frequent(c, count));
  if (!are_many && (count < 3 || these.pauses.paused < costly_start) &&
      these.pauses.longest <= long_stop_limit(c.goals))
    return std::nullopt;
  Found found = collections_for(c, Motive::metaspace, "because Metaspace reached its threshold");
  const std::int64_t threshold =
      std::max(roomy_metaspace(c).value_or(usual_need), 4 * given_number(c.run, "MetaspaceSize").value_or(0));
  found.options = {size_option("-XX:MetaspaceSize=", threshold)};
  if (c.run.settings.max_metaspace.value_or(threshold + 1) <= threshold)
    found.options.push_back(size_option("-XX:MaxMetaspaceSize=", 2 * threshold));
  found.facts.emplace_back("new_threshold_bytes", threshold);
  found.remedy = "Set the threshold to {new_threshold_bytes}. Unused classes then stay in memory for longer.";
  if (!c.run.subject.options) found.remedy += " If -XX:MaxMetaspaceSize is set below that, raise it too.";
  return found;
}

}  // namespace

constinit const FindingKind metaspace_growth{
    .code = "metaspace_growth",
    .title = "Metaspace forces collections",
    .found_when =
        "Six collections were for Metaspace's threshold, and either matter or come every ten seconds. Three are "
        "enough if they paused for a second, and one if it took half a second.",
    .cause = "The JVM collects each time that Metaspace passes a threshold.",
    .usual_cure = "Raise `-XX:MetaspaceSize`.",
    .find = find_metaspace_growth,
};

}  // namespace gcmeter::runtimes::hotspot
