#pragma once

#include <cstdint>
#include <initializer_list>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "core/time.hpp"
#include "gcmeter/figures.hpp"

/// Tables within 80 columns.
namespace gcmeter::core {

/// A label at its depth in a tree, and up to six cells.
std::string table_line(std::size_t depth, std::string_view label, std::initializer_list<std::string> cells);
/// In at most seven characters.
std::string count_text(std::int64_t count);

/// The heading over `summary_line`s.
std::string summary_heading(std::string_view title);
/// Count, total, mean, p50, p99 and max.
std::string summary_line(std::size_t depth, std::string_view label, const std::optional<Summary<WallTime>>& time);

enum class PhaseColumns : std::uint8_t { distribution, total_only };

/// The tree, with each pause's gross time and each parent's "other". Empty if there is no phase.
std::string phase_table(std::span<const PhaseFigures> phases, PhaseColumns columns);

/// The parts of each phase that has workers, and each worker's time where that is known. Empty if there is none.
std::string worker_table(std::span<const PhaseFigures> phases);

/// "2 ms 0%, 5 ms 12%, ..."
std::string utilisation_text(std::span<const Utilisation> utilisation);

}  // namespace gcmeter::core
