#pragma once

#include <optional>
#include <string_view>

#include "runtimes/hotspot/gc_phrases.hpp"

namespace gcmeter::sources {

/// The collector of a run, from the first certain clue or else the first of any.
class CollectorGuess {
 public:
  void consider(std::string_view name) {
    if (clue_ && clue_->certain) return;
    const auto clue = runtimes::hotspot::clue_in(name);
    if (clue && (clue->certain || !clue_)) clue_ = clue;
  }
  void settle(model::Collector collector) { clue_ = {collector, true}; }

  std::optional<model::Collector> get() const { return clue_ ? std::optional{clue_->collector} : std::nullopt; }

 private:
  std::optional<runtimes::hotspot::Clue> clue_;
};

}  // namespace gcmeter::sources
