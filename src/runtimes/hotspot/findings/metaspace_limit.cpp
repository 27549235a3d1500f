#include "runtimes/hotspot/sizing.hpp"

namespace gcmeter::runtimes::hotspot {
namespace {

/// Unless an option says otherwise, class space has this much, or 80% of the limit if that is less.
constexpr std::int64_t usual_class_space = 1024 * mebibyte;
constexpr std::int64_t fewest_at_a_guessed_limit = 3;

bool is_at_the_limit(const Case& c) {
  const model::Trends::ByMotive& ordinary = c.trends.of(Motive::metaspace);
  if (c.trends.of(Motive::metaspace_last_resort).collections > 0) return true;
  if (c.run.out_of_memory && c.run.out_of_memory->area == model::MemoryArea::metaspace) return true;
  // From 8u40 G1 unloads classes in its concurrent cycles, and turns to a full collection only at the limit. A log
  // that has the options would show that limit.
  const bool may_have_a_limit = !c.run.subject.options || c.run.settings.max_metaspace ||
                                given_number(c.run, "CompressedClassSpaceSize").has_value();
  if (c.run.subject.collector == model::Collector::g1 && ordinary.fulls.count > 0 && may_have_a_limit &&
      (c.run.settings.max_metaspace || c.trends.markings > 0))
    return true;
  const model::PoolFigures* classes = pool_of(c.run, model::Pool::metaspace);
  const std::int64_t committed = classes ? classes->capacity.value_or(0) : 0;
  if (const auto limit = c.run.settings.max_metaspace)
    return (ordinary.collections > 0 || c.trends.after_any.empty()) && committed >= *limit - (*limit / 10);
  const std::int64_t class_space = c.run.settings.class_space.value_or(usual_class_space);
  return !c.run.subject.options && class_space < usual_class_space &&
         ordinary.collections >= fewest_at_a_guessed_limit && committed >= class_space - (class_space / 10) &&
         committed <= class_space + (class_space / 4) + (16 * mebibyte);
}

std::optional<Found> find_metaspace_limit(const Case& c) {
  if (!is_at_the_limit(c)) return std::nullopt;
  const model::Trends::ByMotive& ordinary = c.trends.of(Motive::metaspace);
  const model::Trends::ByMotive& last = c.trends.of(Motive::metaspace_last_resort);
  Found found{.cost = ordinary.pauses.paused + last.pauses.paused, .is_shown_by = stops_for([](Motive motive) {
                                                                     return motive == Motive::metaspace ||
                                                                            motive == Motive::metaspace_last_resort;
                                                                   })};
  const model::Facts counts{{"count", ordinary.collections + last.collections},
                            {"full_collections", ordinary.fulls.count + last.fulls.count}};
  if (all_collections(c) > 0)
    found.add("{count} collections were for Metaspace, {full_collections} of them full.", counts);
  if (const model::PoolFigures* classes = pool_of(c.run, model::Pool::metaspace); classes && classes->capacity)
    found.add("It reached {committed_bytes}.", {{"committed_bytes", *classes->capacity}});
  if (const auto limit = c.run.settings.max_metaspace)
    found.add("Its limit is {limit_bytes}.", {{"limit_bytes", *limit}});
  const std::string if_it_fills_again =
      " If it fills again, class loaders leak: `jcmd PID VM.classloader_stats` lists them, and stops the application "
      "while it does.";
  const auto threshold = roomy_metaspace(c);
  if (!threshold) {
    found.remedy = "Raise -XX:MaxMetaspaceSize to four times what it is." + if_it_fills_again;
    return found;
  }
  // Classes go on loading while a concurrent cycle runs.
  const std::int64_t margin = model::traits_of(c.run.subject.collector).is_concurrent ? 8 : 2;
  const std::int64_t limit = margin * std::max(*threshold, c.run.settings.max_metaspace.value_or(0));
  found.options = {size_option("-XX:MetaspaceSize=", *threshold), size_option("-XX:MaxMetaspaceSize=", limit)};
  if (given_number(c.run, "CompressedClassSpaceSize").value_or(limit) < std::min(limit / 2, usual_class_space))
    found.options.push_back(size_option("-XX:CompressedClassSpaceSize=", std::min(limit / 2, usual_class_space)));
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
        "committed. G1 makes a full collection for it only at the limit.",
    .cause = "The classes need more room than the limit gives.",
    .usual_cure = "Raise `-XX:MaxMetaspaceSize`. If it fills again, classes leak.",
    .find = find_metaspace_limit,
    .role = FindingKind::Role::risk,
    .replaces = {&metaspace_growth},
};

}  // namespace gcmeter::runtimes::hotspot
