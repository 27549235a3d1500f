#include "app/compare/search_space.hpp"

#include <algorithm>
#include <cmath>

#include "model/sums.hpp"
#include "model/vocabulary.hpp"
#include "runtimes/hotspot/heap_model.hpp"
#include "runtimes/hotspot/sizing.hpp"

namespace gcmeter::app {
namespace {

namespace hotspot = runtimes::hotspot;
using analysis::SearchSpace;
using model::Collector;

bool suits(std::string_view option, Collector collector) {
  // The search sets the sizes and the collector itself.
  if (option.starts_with("-Xm") || option.ends_with("GC") != option.ends_with("FullGC") ||
      option.starts_with("-XX:SoftMax"))
    return false;
  const model::CollectorTraits traits = model::traits_of(collector);
  if (option.starts_with("-XX:G1")) return collector == Collector::g1;
  if (option.ends_with("InvokesConcurrent")) return traits.has_concurrent_cycles || collector == Collector::shenandoah;
  if (option.ends_with("LoopSafepoints") || option.starts_with("-XX:LoopStrip")) return traits.lacks_polls_in_loops;
  return option != "-XX:+AlwaysPreTouch";
}

hotspot::Options options_of_findings(const model::Run& given, Collector collector) {
  hotspot::Options options;
  const auto flag = [](const std::string& option) { return option.substr(0, option.find('=')); };
  for (const model::Finding& finding : given.diagnosis.findings) {
    for (const std::string& option : finding.options) {
      if (suits(option, collector) && std::ranges::count(options, flag(option), flag) == 0) options.push_back(option);
    }
  }
  return options;
}

/// `young_share` of zero leaves the young generation to the collector, or to the user's option where that fits.
SearchSpace::Family family(const model::Run& given, std::string name, Collector collector, const hotspot::Options& more,
                           double young_share) {
  const hotspot::Options first =
      collector == given.subject.collector ? hotspot::Options{} : hotspot::other_collector(given, collector);
  // Both sizes are always stated, since those in effect may be defaults of this machine.
  model::Run unsized{.subject = given.subject};
  unsized.settings.max_heap = INT64_MAX;
  const auto options = [=](std::int64_t heap) {
    const auto young = model::rounded_down(std::llround(young_share * static_cast<double>(heap)));
    hotspot::Options all = first;
    append_new(all, hotspot::fixed_heap(unsized, heap, young > 0 ? std::optional{young} : std::nullopt));
    append_new(all, more);
    return all;
  };
  return {std::move(name), model::traits_of(collector).is_concurrent, options};
}

std::optional<double> pause_goal(const model::TuneRequest& request) {
  std::optional<double> least;
  for (const model::Budget& goal : request.goals) {
    const std::string_view name = goal.metric->name;
    if (name == "pause_max" || name == "pause_p99" || name == "stop_max" || name == "p99" || name == "latency_max")
      least = std::min(least.value_or(goal.limit), goal.limit);
  }
  return least;
}

}  // namespace

SearchSpace space_for(const model::Run& given, const model::TuneRequest& request, std::int64_t free_bytes) {
  const Collector own = given.subject.collector.value_or(Collector::g1);
  const int release = hotspot::jvm_of(given).release.value_or(8);
  const model::Evidence none;
  const findings::Case c{given, none.trends, none.account};
  const std::int64_t committed = findings::heap_capacity(c);
  SearchSpace space{
      .own = family(given, std::string{model::title_of(own)}, own, {}, 0),
      .used_heap = committed > 0 ? committed : std::min(findings::heap_size(c), given.peak_rss_bytes.value_or(0)),
      .live = given.heap ? given.heap->live : std::nullopt};
  if (const auto heaps = hotspot::HeapModel::of(given)) space.predicted = heaps->knee();
  // The machine has other work, and the JVM needs memory beside its heap.
  space.largest_heap =
      std::min(request.max_heap.value_or(INT64_MAX), (free_bytes / 4 * 3) - hotspot::beside_the_heap(c));

  std::vector<Collector> collectors{Collector::parallel, Collector::g1, Collector::serial};
  if (release >= 15) collectors.push_back(Collector::zgc);
  if (release >= 11) collectors.push_back(Collector::shenandoah);
  if (own != Collector::epsilon) append_new(collectors, {own});
  const bool has_young = hotspot::given_number(given, "MaxNewSize").has_value();
  for (const Collector collector : collectors) {
    hotspot::Options more = options_of_findings(given, collector);
    if (collector == Collector::zgc && collector != own && (release == 21 || release == 22))
      more.emplace_back("-XX:+ZGenerational");
    // G1 aims at its pause time, and often passes it.
    if (const auto goal = pause_goal(request); goal && collector == Collector::g1 && *goal < 4e8)
      more.push_back("-XX:MaxGCPauseMillis=" + std::to_string(std::max<std::int64_t>(std::llround(*goal / 2e6), 1)));
    const bool is_concurrent = model::traits_of(collector).is_concurrent;
    space.families.push_back(family(given, std::string{model::title_of(collector)}, collector, more,
                                    has_young && !is_concurrent ? 1.0 / 3 : 0));
  }
  if (c.has(findings::premature_promotion))
    space.families.push_back(
        family(given, space.own.name + ", large young", own, options_of_findings(given, own), 0.6));
  return space;
}

}  // namespace gcmeter::app
