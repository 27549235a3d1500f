#include "core/phase_ledger.hpp"

#include <utility>

namespace gcmeter::core {

std::size_t PhaseLedger::add_phase(std::string name, std::optional<std::size_t> parent, Kind kind) {
  (parent ? phases_.at(*parent).children : roots_).push_back(phases_.size());
  phases_.push_back({.name = std::move(name), .kind = kind, .net = Distribution{access_}});
  return phases_.size() - 1;
}

std::size_t PhaseLedger::add_part(std::string name, std::size_t phase, PartRole role) {
  phases_.at(phase).parts.push_back(parts_.size());
  parts_.push_back({.name = std::move(name), .role = role, .sum = Distribution{access_}});
  return parts_.size() - 1;
}

void PhaseLedger::record_phase(std::size_t phase, WallTime net, std::optional<WallTime> gross) {
  Phase& entry = phases_[phase];
  if (gross) {
    entry.gross_ns.add(gross->ns(), access_);
  } else {
    entry.without_gross.raise_to(1);
  }
  entry.net.add(net.ns());
}

void PhaseLedger::record_part(std::size_t part, const WorkerRound& round) {
  if (round.workers == 0) return;
  Part& entry = parts_[part];
  entry.min_ns.add(round.min_ns, access_);
  entry.mean_ns.add(round.sum_ns / round.workers, access_);
  entry.max_ns.add(round.max_ns, access_);
  entry.items.add(round.items, access_);
  entry.sum.add(round.sum_ns);
}

std::optional<PartFigures> PhaseLedger::figures_of(const Part& part) {
  const auto sum = part.sum.summary<WorkerTime>();
  if (!sum) return std::nullopt;
  const auto average = [&](const Tally& total) { return WallTime::from_ns(total.get() / sum->count); };
  return PartFigures{.name = part.name,
                     .sum = *sum,
                     .min = average(part.min_ns),
                     .mean = average(part.mean_ns),
                     .max = average(part.max_ns),
                     .items = part.items.get()};
}

std::optional<WallTime> PhaseLedger::left_by_children(const Phase& phase) const {
  std::int64_t left = phase.net.total();
  bool any = false;
  for (const std::size_t child : phase.children) {
    any |= phases_[child].net.count() > 0;
    if (__builtin_sub_overflow(left, phases_[child].net.total(), &left)) return std::nullopt;
  }
  return any && left >= 0 ? std::optional{WallTime::from_ns(left)} : std::nullopt;
}

void PhaseLedger::append(std::size_t index, std::size_t depth, const std::vector<EachWorker>& workers,
                         std::vector<PhaseFigures>& list) const {
  const Phase& phase = phases_[index];
  PhaseFigures figures{.id = static_cast<PhaseId>(index),
                       .name = phase.name,
                       .depth = depth,
                       .kind = phase.kind,
                       .net = phase.net.summary<WallTime>()};
  std::optional<WorkerTime> given_total;
  for (const std::size_t part : phase.parts) {
    auto part_figures = figures_of(parts_[part]);
    if (!part_figures) continue;
    if (part < workers.size()) part_figures->workers = workers[part];
    const PartRole role = parts_[part].role;
    if (role == PartRole::part) figures.workers = figures.workers.value_or(WorkerTime{}) + part_figures->sum.total;
    if (role == PartRole::total) given_total = part_figures->sum.total;
    figures.parts.push_back(std::move(*part_figures));
  }
  if (given_total) figures.workers = given_total;
  if (figures.net) {
    if (phase.without_gross.get() == 0) figures.gross = WallTime::from_ns(phase.gross_ns.get());
    if (figures.workers) figures.parallelism = ratio(*figures.workers, figures.net->total);
    figures.other = left_by_children(phase);
  }

  const bool ran = figures.net || !figures.parts.empty();
  list.push_back(std::move(figures));
  const std::size_t size_alone = list.size();
  for (const std::size_t child : phase.children) append(child, depth + 1, workers, list);
  if (!ran && list.size() == size_alone) list.pop_back();
}

std::vector<PhaseFigures> PhaseLedger::figures(const std::vector<EachWorker>& workers) const {
  std::vector<PhaseFigures> list;
  for (const std::size_t root : roots_) append(root, 0, workers, list);
  return list;
}

}  // namespace gcmeter::core
