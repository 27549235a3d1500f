#include "runtimes/openj9/openj9.hpp"

#include <algorithm>
#include <array>

#include "core/parse.hpp"

namespace gcmeter::runtimes::openj9 {

std::string OpenJ9::remedy_for_work(const findings::Case& c, const model::Stop::Pause& pause, model::Work most) const {
  if (pause.failure) return Runtime::remedy_for_work(c, pause, most);
  if (pause.motive == model::Motive::program) return "Remove the call of System.gc().";
  if (most == model::Work::compacting)
    return "The heap was swept or compacted. Compaction means that it is fragmented or nearly full.";
  if (most == model::Work::class_unloading) return "The time follows the number of class loaders that are unloaded.";
  if (most == model::Work::copying)
    return "The time follows how much survives. For shorter pauses, keep less alive from one to the next.";
  return "The time follows the amount of live data. For shorter pauses, keep less alive.";
}

std::string OpenJ9::what_to_record(const model::Run& /*run*/, bool /*was_live*/, bool /*has_safepoints*/) const {
  return "Check whether the machine or the container was short of CPU at that time.";
}

std::optional<model::Collector> collector_named(std::string_view policy) {
  using enum model::Collector;
  for (const model::Collector each : {gencon, balanced, optthruput, optavgpause}) {
    if (policy.ends_with(model::traits_of(each).word)) return each;
  }
  return std::nullopt;
}

bool is_gc_option(std::string_view option) {
  constexpr auto sizes = std::to_array<std::string_view>(
      {"-Xms", "-Xmx", "-Xmn", "-Xmns", "-Xmnx", "-Xmo", "-Xmos", "-Xmox", "-Xsoftmx", "-Xgcthreads"});
  constexpr auto switches = std::to_array<std::string_view>(
      {"-Xdisableexplicitgc", "-Xcompactgc", "-Xnocompactgc", "-Xnoclassgc", "-Xgc:concurrentScavenge"});
  const std::size_t digit = std::min(option.find_first_of("0123456789"), option.size());
  return (std::ranges::count(sizes, option.substr(0, digit)) > 0 && core::to_bytes(option.substr(digit))) ||
         std::ranges::count(switches, option) > 0 ||
         (option.starts_with("-Xgcpolicy:") && option.find_first_of(" ,=") == std::string_view::npos &&
          collector_named(option));
}

}  // namespace gcmeter::runtimes::openj9
