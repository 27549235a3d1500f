#include "sources/jfr/phase_nesting.hpp"

#include <algorithm>
#include <map>
#include <tuple>

namespace gcmeter::sources::jfr {
namespace {

constexpr std::size_t deepest = 16;

bool encloses(const Record& outer, const Record& inner) {
  return outer.id == inner.id && outer.start <= inner.start && inner.end() <= outer.end();
}

/// One pause or concurrent phase, and what is inside it.
class Tree {
 public:
  const Record* root() const { return root_; }

  void begin(const Record& root) {
    root_ = &root;
    add_phase(root);
  }

  void add(const Record& record) {
    while (open_.size() > 1 && (!encloses(*open_.back().record, record) || open_.size() == deepest)) close_last();
    if (record.what != What::worker) return add_phase(record);

    // G1 times each kind of root inside the worker's time for all of them.
    Open& phase = open_.back();
    std::int64_t& busy_until = phase.busy_until[record.worker];
    auto part = std::ranges::find(phase.parts, record.name, &Part::name);
    if (part == phase.parts.end()) part = phase.parts.insert(part, {record.name});
    part->nested |= record.end() <= busy_until && record.start < busy_until;
    busy_until = std::max(busy_until, record.end());
    part->times[record.worker] += WallTime::from_ns(record.duration);
  }

  void finish(const std::function<void(const Record&, std::span<const model::PhaseRow>)>& visit) {
    while (!open_.empty()) close_last();
    if (root_) visit(*root_, rows_);
    root_ = nullptr;
    rows_.clear();
  }

 private:
  struct Part {
    model::Name name;
    bool nested = false;
    std::map<std::int64_t, WallTime> times{};
  };
  struct Open {
    const Record* record;
    std::vector<Part> parts{};
    std::map<std::int64_t, std::int64_t> busy_until{};
  };

  Kind kind() const { return root_->what == What::pause ? Kind::pause : Kind::concurrent; }

  void add_phase(const Record& record) {
    rows_.push_back(
        {.name = record.name, .depth = open_.size(), .kind = kind(), .net = WallTime::from_ns(record.duration)});
    open_.push_back({&record});
  }

  void close_last() {
    for (const Part& part : open_.back().parts) {
      core::WorkerRound round;
      for (const auto& [worker, time] : part.times) round.add({time});
      rows_.push_back({.name = part.name,
                       .depth = open_.size(),
                       .kind = kind(),
                       .workers = round,
                       .role = part.nested ? core::PartRole::detail : core::PartRole::part});
    }
    open_.pop_back();
  }

  const Record* root_ = nullptr;
  std::vector<Open> open_;
  std::vector<model::PhaseRow> rows_;
};

}  // namespace

std::vector<Record> nest_phases(std::vector<Record> phases,
                                const std::function<void(const Record&, std::span<const model::PhaseRow>)>& visit) {
  std::ranges::sort(phases, {}, [](const Record& record) {
    return std::tuple{record.id, record.start, -record.duration, record.what};
  });
  std::vector<Record> orphans;
  Tree pause;
  Tree concurrent;
  const auto holds = [](const Tree& tree, const Record& record) {
    return tree.root() != nullptr && encloses(*tree.root(), record);
  };
  for (const Record& record : phases) {
    if (record.what == What::pause) {
      pause.finish(visit);
      pause.begin(record);
    } else if (holds(pause, record)) {
      pause.add(record);
    } else if (holds(concurrent, record)) {
      concurrent.add(record);
    } else if (record.what == What::concurrent) {
      concurrent.finish(visit);
      concurrent.begin(record);
    } else {
      orphans.push_back(record);
    }
  }
  pause.finish(visit);
  concurrent.finish(visit);
  return orphans;
}

}  // namespace gcmeter::sources::jfr
