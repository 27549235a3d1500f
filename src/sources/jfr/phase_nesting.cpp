#include "sources/jfr/phase_nesting.hpp"

#include <algorithm>
#include <tuple>
#include <utility>

namespace gcmeter::sources::jfr {
namespace {

constexpr std::size_t deepest_phases = 16;
constexpr std::int64_t most_workers = 2048;

bool encloses(const PhaseRecord& outer, const PhaseRecord& inner) {
  return outer.id == inner.id && outer.start <= inner.start && inner.end() <= outer.end();
}

/// One pause or concurrent phase, and what is inside it.
class Tree {
 public:
  explicit Tree(const TreeVisitor& visitor) : visitor_{visitor} {}

  const PhaseRecord* root() const { return root_; }

  void begin(const PhaseRecord& root) {
    root_ = &root;
    lists_workers_ = visitor_.wants_each_worker(root);
    add_phase(root);
  }

  void add(const PhaseRecord& record) {
    while (depth_ > 1 && (!encloses(*open_[depth_ - 1].record, record) || depth_ == open_.size())) close_last();
    if (record.what != What::worker) return add_phase(record);

    if (record.worker < 0 || record.worker >= most_workers) return;
    const auto worker = static_cast<std::size_t>(record.worker);
    Open& phase = open_[depth_ - 1];
    if (phase.busy_until.size() <= worker) phase.busy_until.resize(worker + 1);
    Part& part = phase.part_named(record.name);
    // G1 times each kind of root inside the worker's time for all of them.
    std::int64_t& busy_until = phase.busy_until[worker];
    part.nested |= record.end() <= busy_until && record.start < busy_until;
    busy_until = std::max(busy_until, record.end());
    if (part.times.size() <= worker) part.times.resize(phase.busy_until.size());
    part.times[worker] = part.times[worker].value_or(WallTime{}) + WallTime::from_ns(record.duration);
    if (lists_workers_) part.each.push_back({record.worker, WallTime::from_ns(record.duration), offset_of(record)});
  }

  void finish() {
    while (depth_ > 0) close_last();
    if (root_) visitor_.visit(*root_, rows_);
    root_ = nullptr;
    rows_.clear();
  }

 private:
  /// What the workers did under one name.
  struct Part {
    model::Name name = nullptr;
    bool nested = false;
    std::vector<std::optional<WallTime>> times{};  ///< By worker.
    std::vector<model::WorkerSpan> each{};
  };
  /// A phase that later records may lie in. Its lists are used again for the next, which spares their allocation.
  struct Open {
    Part& part_named(model::Name name) {
      const auto used = std::span{parts}.first(parts_used);
      if (const auto found = std::ranges::find(used, name, &Part::name); found != used.end()) return *found;
      if (parts_used == parts.size()) parts.emplace_back();
      Part& part = parts[parts_used++];
      part.name = name;
      part.nested = false;
      part.times.clear();
      return part;
    }

    const PhaseRecord* record = nullptr;
    std::vector<Part> parts{};
    std::size_t parts_used = 0;
    std::vector<std::int64_t> busy_until{};  ///< By worker.
  };

  WallTime offset_of(const PhaseRecord& record) const { return WallTime::from_ns(record.start - root_->start); }
  Kind kind() const { return root_->what == What::pause ? Kind::pause : Kind::concurrent; }

  void add_phase(const PhaseRecord& record) {
    rows_.push_back({.name = record.name,
                     .depth = depth_,
                     .kind = kind(),
                     .net = WallTime::from_ns(record.duration),
                     .start = offset_of(record)});
    open_[depth_++].record = &record;
  }

  void close_last() {
    Open& phase = open_[depth_ - 1];
    for (Part& part : std::span{phase.parts}.first(std::exchange(phase.parts_used, 0))) {
      core::WorkerRound round;
      for (const auto& time : part.times) {
        if (time) round.add({*time});
      }
      rows_.push_back({.name = part.name,
                       .depth = depth_,
                       .kind = kind(),
                       .workers = round,
                       .role = part.nested ? core::PartRole::detail : core::PartRole::part,
                       .each = std::exchange(part.each, {})});
    }
    phase.busy_until.clear();
    --depth_;
  }

  const TreeVisitor& visitor_;
  bool lists_workers_ = false;
  const PhaseRecord* root_ = nullptr;
  std::vector<Open> open_ = std::vector<Open>(deepest_phases);
  std::size_t depth_ = 0;  ///< How many of them are open.
  std::vector<model::PhaseRow> rows_;
};

/// The stretches of the list that are each of one collection, in the order of the collections.
std::vector<std::span<const PhaseRecord>> batches_in(std::span<const PhaseRecord> phases) {
  std::vector<std::span<const PhaseRecord>> batches;
  for (auto first = phases.begin(), last = first; first != phases.end(); first = last) {
    last = std::find_if(first, phases.end(), [&](const PhaseRecord& record) { return record.id != first->id; });
    batches.emplace_back(first, last);
  }
  std::ranges::stable_sort(batches, {}, [](const auto& batch) { return batch.front().id; });
  return batches;
}

}  // namespace

std::vector<PhaseRecord> nest_phases(std::span<const PhaseRecord> phases, const TreeVisitor& visitor) {
  std::vector<PhaseRecord> orphans;
  Tree pause{visitor};
  Tree concurrent{visitor};
  const auto holds = [](const Tree& tree, const PhaseRecord& record) {
    return tree.root() != nullptr && encloses(*tree.root(), record);
  };
  const auto add = [&](const PhaseRecord& record) {
    if (record.what == What::pause) {
      pause.finish();
      pause.begin(record);
    } else if (holds(pause, record)) {
      pause.add(record);
    } else if (holds(concurrent, record)) {
      concurrent.add(record);
    } else if (record.what == What::concurrent) {
      concurrent.finish();
      concurrent.begin(record);
    } else {
      orphans.push_back(record);
    }
  };
  std::vector<PhaseRecord> of_one_collection;
  const auto batches = batches_in(phases);
  for (auto batch = batches.begin(); batch != batches.end();) {
    of_one_collection.clear();
    for (const auto id = batch->front().id; batch != batches.end() && batch->front().id == id; ++batch)
      of_one_collection.insert(of_one_collection.end(), batch->begin(), batch->end());
    // Outer phases come before those inside them.
    std::ranges::sort(of_one_collection, [](const PhaseRecord& a, const PhaseRecord& b) {
      return a.start != b.start ? a.start < b.start : std::tie(b.duration, a.what) < std::tie(a.duration, b.what);
    });
    std::ranges::for_each(of_one_collection, add);
    pause.finish();
    concurrent.finish();
  }
  return orphans;
}

}  // namespace gcmeter::sources::jfr
