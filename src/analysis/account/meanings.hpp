#pragma once

#include <unordered_map>

#include "model/names.hpp"
#include "runtimes/runtime.hpp"

namespace gcmeter::analysis {

/// Asks a run's runtime what each name in its events means, once for each name.
class Meanings {
 public:
  void use(const runtimes::Runtime& runtime) { runtime_ = &runtime; }

  /// A name that is absent has the defaults.
  const runtimes::Meaning& of(model::Name name) {
    const auto [entry, is_new] = known_.try_emplace(name);
    if (is_new && name) entry->second = runtime_->meaning_of(*name);
    return entry->second;
  }

 private:
  const runtimes::Runtime* runtime_ = &runtimes::runtime_of(std::nullopt);
  std::unordered_map<model::Name, runtimes::Meaning> known_;
};

}  // namespace gcmeter::analysis
