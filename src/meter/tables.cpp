#include "core/phase_table.hpp"
#include "core/text.hpp"
#include "gcmeter/gcmeter.hpp"

namespace gcmeter {
namespace {

std::string paragraph(const std::string& text) {
  return text.empty() ? "" : '\n' + text;
}

std::string problems_text(const Problems& problems) {
  std::string text;
  const auto count = [&](const char* what, std::int64_t number) {
    if (number > 0) text += what + std::to_string(number) + '\n';
  };
  count("Misuses: ", problems.misuses);
  if (problems.misuses > 0) text.append("  The last: ").append(problems.last_misuse) += '\n';
  count("Thread clocks that could not be read: ", problems.unreadable_clocks);
  count("Not measured, beyond max_open_cycles or max_threads: ", problems.over_limit);
  count("Events missing from the recording: ", problems.dropped_events);
  if (problems.hsperfdata) text += "The counters are not published: " + problems.hsperfdata.message() + '\n';
  if (problems.jfr) text += "The recording failed: " + problems.jfr.message() + '\n';
  return text;
}

}  // namespace

std::string CycleReport::table() const {
  std::string text = "GC(" + std::to_string(id) + ") " + core::printable(collector);
  if (!cause.empty()) text += " (" + core::printable(cause) + ')';
  text += ": " + core::duration_text(duration.ns());
  if (heap) {
    text += ", heap " + core::size_text(static_cast<std::int64_t>(heap->before)) + " -> " +
            core::size_text(static_cast<std::int64_t>(heap->after));
  }
  return text + '\n' + paragraph(core::phase_table(phases, core::PhaseColumns::total_only)) +
         paragraph(core::worker_table(phases));
}

std::string Statistics::table() const {
  std::string text = core::summary_heading("");
  for (const CollectorFigures& collector : collectors)
    text += core::summary_line(0, collector.name + " cycles", collector.cycles);
  text += core::summary_line(0, "Pauses", pauses) + core::summary_line(0, "Allocation stalls", stalls);
  if (pauses) text += "\nMinimum mutator utilisation\n  " + core::utilisation_text(utilisation) + '\n';
  return text + paragraph(core::phase_table(phases, core::PhaseColumns::distribution)) +
         paragraph(core::worker_table(phases)) + paragraph(problems_text(problems));
}

}  // namespace gcmeter
