#include "analysis/events/phase_tree.hpp"

namespace gcmeter::analysis {
namespace {

model::Phase wall_row(const PhaseFigures& figures, std::vector<std::string> path) {
  model::Phase row{.path = std::move(path),
                   .kind = figures.kind,
                   .gross = figures.gross,
                   .other = figures.other,
                   .workers = figures.workers > WorkerTime{} ? figures.workers : std::nullopt};
  if (const auto& net = figures.net) {
    row.count = net->count;
    row.total = net->total;
    if (row.gross < net->total) row.gross.reset();
    row.max = net->max;
    row.p50 = net->p50;
    row.p99 = net->p99;
  }
  return row;
}

/// G1 does not time a marking that it aborts, or that the log ends in. It took at least as long as its parts.
void cover_unfinished_cycles(std::vector<model::Phase>& list) {
  for (auto parent = list.rbegin(); parent != list.rend(); ++parent) {
    const std::string& name = parent->path.back();
    const auto own = parent->total;
    if (parent->kind != Kind::concurrent || !own || (name != "Concurrent Mark" && !name.ends_with(" Cycle"))) continue;
    WallTime parts;
    for (auto row = parent.base(); row != list.end() && row->path.size() > parent->path.size(); ++row) {
      if (row->path.size() > parent->path.size() + 1 || !row->total) continue;
      parts += *row->total;
      parent->max = std::max(parent->max, row->max);
    }
    if (parts <= *own) continue;
    parent->total = parts;
    parent->other = WallTime{};
  }
}

}  // namespace

std::size_t PhaseTree::node_for(const model::PhaseRow& row) {
  const bool is_part = row.workers.has_value();
  const auto [entry, is_new] =
      by_key_.try_emplace(Key{path_.empty() ? 0 : path_.back() + 1, row.name, is_part}, nodes_.size());
  if (!is_new) return entry->second;
  if (nodes_.size() == most_phases) throw InputError{"more than {} distinct phases, the limit", most_phases};

  const auto parent = path_.empty() ? std::nullopt : std::optional{path_.back()};
  const auto phase = parent ? std::optional{nodes_[*parent].phase} : std::nullopt;
  Node node{.is_part = is_part, .name = row.name};
  if (is_part && parent && phase) {
    if (nodes_[*parent].is_part) node.within = parent;
    node.phase = *phase;
    node.in_ledger =
        ledger_.add_part(std::to_string(nodes_.size()), *phase, node.within ? core::PartRole::detail : row.role);
  } else {
    node.phase = node.in_ledger = ledger_.add_phase(*row.name, phase, row.kind);
  }
  nodes_.push_back(node);
  return entry->second;
}

void PhaseTree::add(std::span<const model::PhaseRow> rows) {
  constexpr std::size_t deepest = 64;
  path_.clear();
  for (const model::PhaseRow& row : rows) {
    path_.resize(std::min({path_.size(), row.depth, deepest}));
    if (row.workers && path_.empty()) continue;
    path_.push_back(node_for(row));
    Node& node = nodes_[path_.back()];
    if (row.workers) {
      ledger_.record_part(node.in_ledger, *row.workers);
      node.counts_items |= row.workers->items > 0;
    } else if (row.net) {
      ledger_.record_phase(node.in_ledger, *row.net, row.gross);
    }
  }
}

std::vector<model::Phase> PhaseTree::phases() const {
  std::vector<model::Phase> list;
  std::vector<std::string> path;
  for (const PhaseFigures& phase : ledger_.figures()) {
    path.resize(phase.depth);
    path.push_back(phase.name);
    list.push_back(wall_row(phase, path));
    const std::size_t first_part = list.size();
    for (const PartFigures& part : phase.parts) {
      // In the ledger a part is named by its node, since parts may lie within parts.
      const std::size_t index = std::stoul(part.name);
      model::Phase row{.path = path, .kind = phase.kind, .count = part.sum.count, .workers = part.sum.total};
      for (std::optional<std::size_t> at = index; at; at = nodes_[*at].within) {
        row.path.insert(row.path.begin() + std::ssize(path), *nodes_[*at].name);
      }
      row.spread = {part.min, part.mean, part.max};
      if (nodes_[index].counts_items) row.items = part.items;
      model::insert_in_tree_order(list, first_part, std::move(row));
    }
  }
  cover_unfinished_cycles(list);
  return list;
}

}  // namespace gcmeter::analysis
