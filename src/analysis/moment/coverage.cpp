#include "analysis/moment/coverage.hpp"

#include <algorithm>

namespace gcmeter::analysis {
namespace {

const model::NoteKind partly_recorded_note{"partly_recorded",
                                           "For some of the time that was asked for, the recorder was not running, was "
                                           "held up or could not write. Do not rule GC out for that time.",
                                           "Only {recorded_ns} of that time was recorded.",
                                           {.leaves_time_unseen = true, .concerns_a_gate = true}};

/// How much of `asked` lies in any of the periods.
std::int64_t overlap(std::vector<Period> periods, Period asked) {
  std::ranges::sort(periods, {}, &Period::from);
  std::int64_t sum = 0;
  for (const Period& period : periods) {
    const std::int64_t end = std::min(period.to, asked.to);
    sum += std::max<std::int64_t>(end - std::max(period.from, asked.from), 0);
    asked.from = std::max(asked.from, end);
  }
  return sum;
}

}  // namespace

std::int64_t Coverage::time_recorded(Period asked) const {
  std::vector<Period> all;
  for (const auto& [pid, jvm] : jvms) all.insert(all.end(), jvm.recorded.begin(), jvm.recorded.end());
  return overlap(std::move(all), asked);
}

std::vector<model::Warning> doubts_about(const Coverage& coverage, Period asked) {
  std::vector<model::Warning> notes;
  if (overlap(coverage.held_up, asked) > 0) {
    notes.push_back(
        partly_recorded_note.worded("The recorder was held up around then. It may have put a stop at the wrong time, "
                                    "or missed a short-lived JVM."));
  }
  if (overlap(coverage.unwritten, asked) > 0) {
    notes.push_back(partly_recorded_note.worded(
        "The recorder could not write all of its files then, as on a full disk, so a JVM may be missing."));
  }
  return notes;
}

std::vector<model::Warning> what_is_lacking(const Coverage& coverage, Period asked) {
  std::vector<model::Warning> notes = doubts_about(coverage, asked);
  if (const std::int64_t recorded = coverage.time_recorded(asked); recorded < asked.to - asked.from) {
    notes.push_back(partly_recorded_note({{"recorded_ns", recorded}}));
    return notes;
  }
  const auto missed = std::ranges::find_if(coverage.jvms, [asked](const auto& entry) {
    return overlap(entry.second.recorded, asked) < overlap(entry.second.running, asked);
  });
  if (missed != coverage.jvms.end()) {
    notes.push_back(partly_recorded_note.worded("{name} (pid {pid}) was running then, and its record lacks that time.",
                                                {{"name", missed->second.name}, {"pid", missed->first}}));
  }
  return notes;
}

}  // namespace gcmeter::analysis
