#include "analysis/diagnose/collections.hpp"
#include "analysis/diagnose/finding_kind.hpp"
#include "analysis/diagnose/sizing.hpp"

namespace gcmeter::analysis::findings {
namespace {

/// Unless an option says otherwise, class space has this much, or 80% of the limit if that is less.
constexpr std::int64_t usual_class_space = 1024 * mebibyte;
constexpr std::int64_t fewest_at_a_guessed_limit = 3;

bool is_at_the_limit(const model::Run& run) {
  const model::Trends::ByMotive& ordinary = run.trends.of(Motive::metaspace);
  if (run.trends.of(Motive::metaspace_last_resort).collections > 0) return true;
  if (run.out_of_memory && run.out_of_memory->area == model::MemoryArea::metaspace) return true;
  if (run.subject.collector == model::Collector::g1 && ordinary.fulls.count > 0) return true;
  const model::PoolFigures* classes = pool_of(run, model::Pool::metaspace);
  const std::int64_t committed = classes ? classes->capacity.value_or(0) : 0;
  if (const auto limit = run.settings.max_metaspace)
    return (ordinary.collections > 0 || run.trends.after_any.empty()) && committed >= *limit - (*limit / 10);
  const std::int64_t class_space = run.settings.class_space.value_or(usual_class_space);
  return !run.subject.options && class_space < usual_class_space && ordinary.collections >= fewest_at_a_guessed_limit &&
         committed >= class_space - (class_space / 10) &&
         committed <= class_space + (class_space / 4) + (16 * mebibyte);
}

std::optional<Found> find_metaspace_limit(model::Run& run) {
  if (!is_at_the_limit(run)) return std::nullopt;
  const model::Trends::ByMotive& ordinary = run.trends.of(Motive::metaspace);
  const model::Trends::ByMotive& last = run.trends.of(Motive::metaspace_last_resort);
  Found found{.cost = ordinary.pauses.paused + last.pauses.paused, .is_shown_by = stops_for([](Motive motive) {
                                                                     return motive == Motive::metaspace ||
                                                                            motive == Motive::metaspace_last_resort;
                                                                   })};
  const model::Facts counts{{"count", ordinary.collections + last.collections},
                            {"full_collections", ordinary.fulls.count + last.fulls.count}};
  if (all_collections(run) > 0)
    found.add("{count} collections were for Metaspace, {full_collections} of them full.", counts);
  if (const model::PoolFigures* classes = pool_of(run, model::Pool::metaspace); classes && classes->capacity)
    found.add("It reached {committed_bytes}.", {{"committed_bytes", *classes->capacity}});
  if (const auto limit = run.settings.max_metaspace)
    found.add("Its limit is {limit_bytes}.", {{"limit_bytes", *limit}});
  const std::string if_it_fills_again =
      " If it fills again, class loaders leak: `jcmd PID VM.classloader_stats` lists them, and stops the application "
      "while it does.";
  const auto threshold = roomy_metaspace(run);
  if (!threshold) {
    found.remedy = "Raise -XX:MaxMetaspaceSize to four times what it is." + if_it_fills_again;
    return found;
  }
  // Classes go on loading while a concurrent cycle runs.
  const std::int64_t margin = model::traits_of(run.subject.collector).is_concurrent ? 8 : 2;
  const std::int64_t limit = margin * std::max(*threshold, run.settings.max_metaspace.value_or(0));
  found.options = {hotspot::size_option("-XX:MetaspaceSize=", *threshold),
                   hotspot::size_option("-XX:MaxMetaspaceSize=", limit)};
  if (hotspot::given_number(run, "CompressedClassSpaceSize").value_or(limit) < std::min(limit / 2, usual_class_space))
    found.options.push_back(
        hotspot::size_option("-XX:CompressedClassSpaceSize=", std::min(limit / 2, usual_class_space)));
  found.facts.emplace_back("new_limit_bytes", limit);
  found.remedy =
      "Let Metaspace grow to {new_limit_bytes}, which the process needs beside its heap." + if_it_fills_again;
  return found;
}

}  // namespace

constinit const FindingKind metaspace_limit{
    .code = "metaspace_limit",
    .title = "Metaspace is at its limit",
    .found_when =
        "The JVM made its last resort for Metaspace, ran out of it, or collected for it with 90% of `MaxMetaspaceSize` "
        "committed. G1 and CMS make a full collection for it only at the limit.",
    .order = 10,
    .find = find_metaspace_limit,
    .weight = [](const model::Run&) { return FindingKind::Weight::explains_the_others; },
};

}  // namespace gcmeter::analysis::findings
