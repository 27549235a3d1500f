#include "analysis/events/settle_figures.hpp"

#include "runtimes/runtime.hpp"

namespace gcmeter::analysis {
namespace {

const model::NoteKind pauses_overlap_note{
    "pauses_overlap",
    "The pauses take longer than the run, as when several JVMs write to one log. Give each JVM its own log.",
    "The pauses take longer than the run, so wall time, rates and utilisation "
    "are left out. Several JVMs may have written to one log.",
    {.concerns_a_gate = true, .forbids_findings = true}};
const model::NoteKind several_jvms_note{
    "several_jvms",
    "Several JVMs wrote to one stream, and nothing tells their lines apart. Log with the decorators `hostname` and "
    "`pid`, or give `--stream-field`.",
    "Several JVMs wrote these lines, and nothing tells them apart. So there are only the sums of their pauses, and no "
    "findings. Add the decorators hostname and pid to -Xlog. In an export, include the field that names the JVM, and "
    "give it with --stream-field.",
    {.concerns_a_gate = true, .forbids_findings = true}};

/// Keeps only the sums, which are right even when the lines of several JVMs are mixed.
void keep_only_sums(model::MeasuredRun& run) {
  run = {{.subject = run.subject,
          .sources = run.sources,
          .start_time = run.start_time,
          .pauses = run.pauses,
          .safepoints = run.safepoints,
          .stalls = run.stalls,
          .spread = {.histogram = run.spread.histogram},
          .triggers = run.triggers,
          .warnings = run.warnings}};
  run.warnings.push_back(several_jvms_note());
}

void add_polled_facts(const model::PolledFacts& facts, model::Run& run) {
  run.quota = facts.quota;
  run.peak_rss_bytes = facts.peak_rss_bytes;
  run.stolen = facts.stolen;
  run.ending = facts.ending;
  if (!run.pauses) return;
  if (facts.longest_may_be_hidden && facts.pause_totals == model::Bound::exact)
    run.pauses->totals_bound = run.pauses->bound;
  if (facts.longest_may_be_hidden || facts.pause_totals == model::Bound::lower) run.pauses->bound = model::Bound::lower;
}

void count_full_collections(model::MeasuredRun& run) {
  if (!run.pauses || !run.pauses->count) return;
  std::int64_t full = 0;
  for (const auto& motive : run.evidence.trends.by_motive) full += motive.fulls.count;
  run.pauses->full = full;
}

void drop_allocation_without_rate(model::Run& run) {
  if (!run.heap || run.heap->allocation_rate || !run.timeline) return;
  for (model::HeapPoint& point : run.timeline->heap) point.allocated.reset();
}

/// Pauses that add up to more than the wall time are not of one JVM, so nothing may be divided by that time.
void drop_rates_if_pauses_overlap(model::Run& run) {
  if (!run.wall || !run.pauses) return;
  if (run.pauses->total <= *run.wall + WallTime::from_ns((run.wall->ns() / 50) + 5'000'000)) return;
  run.warnings.push_back(pauses_overlap_note());
  run.wall.reset();
  run.spread = {.histogram = std::move(run.spread.histogram)};
  if (run.heap) run.heap->allocation_rate = run.heap->promotion_rate = std::nullopt;
}

}  // namespace

void settle_figures(const model::RunFacts& facts, model::MeasuredRun& run) {
  count_full_collections(run);
  drop_allocation_without_rate(run);
  if (!facts.has_several_writers) drop_rates_if_pauses_overlap(run);
  if (run.safepoints && facts.lost_events) run.safepoints->bound = model::Bound::lower;
  if (facts.polled) add_polled_facts(*facts.polled, run);
  runtimes::runtime_of(run.subject.runtime).explain_missing_detail(facts, run);
  if (facts.has_several_writers) keep_only_sums(run);
}

}  // namespace gcmeter::analysis
