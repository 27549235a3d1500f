#include "analysis/diagnose/collections.hpp"
#include "analysis/diagnose/finding_kind.hpp"
#include "analysis/diagnose/sizing.hpp"

namespace gcmeter::analysis::findings {
namespace {

/// Most applications pass the threshold a few times as they start.
constexpr std::int64_t ordinary_at_a_start = 5;
constexpr WallTime costly_start{std::chrono::seconds{1}};
constexpr std::int64_t usual_need = 256 * mebibyte;

std::optional<Found> find_metaspace_growth(model::Run& run) {
  if (has_finding(run, metaspace_limit) || has_finding(run, class_leak)) return std::nullopt;
  const model::Trends::ByMotive& these = run.trends.of(Motive::metaspace);
  // Parallel makes a young collection before each full one.
  const std::int64_t count = these.fulls.count > 0 ? these.fulls.count : these.collections;
  const bool are_many = count > ordinary_at_a_start && (matters(run, these.pauses) || are_frequent(run, count));
  if (!are_many && (count < 3 || these.pauses.paused < costly_start)) return std::nullopt;
  Found found = collections_for(run, Motive::metaspace, "because Metaspace reached its threshold");
  const std::int64_t threshold =
      std::max(roomy_metaspace(run).value_or(usual_need), 4 * hotspot::given_number(run, "MetaspaceSize").value_or(0));
  found.options = {hotspot::size_option("-XX:MetaspaceSize=", threshold)};
  if (run.settings.max_metaspace.value_or(threshold + 1) <= threshold)
    found.options.push_back(hotspot::size_option("-XX:MaxMetaspaceSize=", 2 * threshold));
  found.facts.emplace_back("new_threshold_bytes", threshold);
  found.remedy = "Set the threshold to {new_threshold_bytes}. Unused classes then stay in memory for longer.";
  if (!run.subject.options) found.remedy += " If -XX:MaxMetaspaceSize is set below that, raise it too.";
  return found;
}

}  // namespace

constinit const FindingKind metaspace_growth{
    .code = "metaspace_growth",
    .title = "Metaspace forces collections",
    .found_when =
        "Six collections were for Metaspace's threshold, and either mattered or came every ten seconds. Three are "
        "enough if they paused for a second.",
    .order = 20,
    .find = find_metaspace_growth,

};

}  // namespace gcmeter::analysis::findings
