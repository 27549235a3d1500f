#include "sources/jfr/jvm_settings.hpp"

#include <fmt/format.h>

#include <array>
#include <string_view>
#include <utility>

#include "model/sums.hpp"
#include "runtimes/hotspot/java_command.hpp"

namespace gcmeter::sources::jfr {

void JvmSettings::add_flag(const Record& record) {
  using model::Settings;
  constexpr auto numbers = std::to_array<std::pair<std::string_view, std::optional<std::int64_t> Settings::*>>({
      {"MaxHeapSize", &Settings::max_heap},
      {"InitialHeapSize", &Settings::initial_heap},
      {"G1HeapRegionSize", &Settings::region},
      {"MaxMetaspaceSize", &Settings::max_metaspace},
      {"CompressedClassSpaceSize", &Settings::class_space},
      {"MaxDirectMemorySize", &Settings::max_direct},
      {"ReservedCodeCacheSize", &Settings::code_cache},
      {"ParallelGCThreads", &Settings::parallel_workers},
      {"ConcGCThreads", &Settings::concurrent_workers},
  });
  if (!record.name || !record.note) return;
  const std::string& name = *record.name;
  for (const auto& [flag, value] : numbers) {
    if (name == flag && record.first > 0 && record.first < std::int64_t{1} << 50) settings_.*value = record.first;
  }
  if (name == "AlwaysPreTouch") settings_.pre_touch = record.flag;
  if (name == "ActiveProcessorCount" && record.first > 0) allowed_cpus_ = record.first;

  if (!options_) options_.emplace();
  if (*record.note == "Default" || *record.note == "Ergonomic") return;
  const std::string option = record.what == What::switch_flag ? fmt::format("-XX:{}{}", record.flag ? '+' : '-', name)
                                                              : fmt::format("-XX:{}={}", name, record.first);
  constexpr std::size_t most_options = 200;
  if (runtimes::hotspot::is_gc_option(option) && options_->size() < most_options) append_new(*options_, {option});
}

void JvmSettings::add(const Record& record) {
  const auto known = [](std::int64_t value) { return value > 0 ? std::optional{value} : std::nullopt; };
  if (record.what == What::switch_flag || record.what == What::number_flag) add_flag(record);
  if (record.what == What::memory) settings_.memory = known(record.first);
  if (record.what == What::cpus) machine_cpus_ = known(record.first);
  if (record.what == What::code_cache_full) code_cache_filled_ = true;
  if (record.what != What::container) return;
  settings_.memory_limit = known(record.first);
  fill(allowed_cpus_, known(record.second));
}

void JvmSettings::finish(model::RunFacts& facts) const {
  facts.settings = settings_;
  facts.subject.options = options_;
  facts.code_cache_filled = code_cache_filled_;
  const auto cpus = allowed_cpus_ ? allowed_cpus_ : machine_cpus_;
  if (cpus && *cpus < 100'000) facts.cpus = static_cast<int>(*cpus);
}

}  // namespace gcmeter::sources::jfr
