#include "sources/jfr/jvm_settings.hpp"

#include "model/sums.hpp"
#include "runtimes/hotspot/flags.hpp"

namespace gcmeter::sources::jfr {

void JvmSettings::add_flag(const Record& record) {
  if (!record.name || !record.note) return;
  const bool is_switch = record.what == What::switch_flag;
  const model::Flag flag{*record.name, is_switch ? std::int64_t{record.flag} : record.first, is_switch,
                         *record.note != "Default" && *record.note != "Ergonomic"};
  runtimes::hotspot::add_setting(flag, settings_);
  if (flag.name == "ActiveProcessorCount" && flag.value > 0) allowed_cpus_ = flag.value;

  if (!options_) options_.emplace();
  constexpr std::size_t most_options = 200;
  if (const auto option = runtimes::hotspot::option_for(flag); option && options_->size() < most_options)
    append_new(*options_, {*option});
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
