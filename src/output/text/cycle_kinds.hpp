#pragma once

#include <fmt/format.h>

#include <span>
#include <string>

#include "core/text.hpp"
#include "model/figures.hpp"

namespace gcmeter::output {

/// A table that follows a blank line. Empty where it would only repeat the pauses.
inline std::string cycle_kinds_text(std::span<const model::CycleKind> kinds) {
  if (kinds.empty() || (kinds.size() == 1 && !kinds[0].objects)) return "";
  const auto row = [](std::string_view name, const auto& count, const auto& paused, const auto& longest,
                      const auto& objects) {
    return fmt::format("{} {:>9} {:>9} {:>9} {:>17}\n", core::align_left(core::shorten(core::printable(name), 30), 30),
                       count, paused, longest, objects);
  };
  std::string text = '\n' + row("Collections", "Count", "Paused", "Max", "Objects collected");
  for (const model::CycleKind& kind : kinds) {
    text += row(kind.name, kind.count, core::duration_text(kind.paused.ns()),
                kind.longest ? core::duration_text(kind.longest->ns()) : "-",
                kind.objects ? std::to_string(*kind.objects) : "-");
  }
  return text;
}

}  // namespace gcmeter::output
