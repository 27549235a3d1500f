#include "sources/jfr/phase_nesting.hpp"

#include <algorithm>
#include <memory_resource>
#include <tuple>
#include <utility>

namespace gcmeter::sources::jfr {
namespace {

constexpr std::size_t deepest_phases = 16;
constexpr std::int64_t most_workers = 2048;

bool encloses(const Record& outer, const Record& inner) {
  return outer.id == inner.id && outer.start <= inner.start && inner.end() <= outer.end();
}

/// One pause or concurrent phase, and what is inside it.
class Tree {
 public:
  explicit Tree(const TreeVisitor& visitor) : visitor_{visitor} {}

  const Record* root() const { return root_; }

  void begin(const Record& root) {
    root_ = &root;
    lists_workers_ = visitor_.wants_each_worker(root);
    add_phase(root);
  }

  void add(const Record& record) {
    while (open_.size() > 1 && (!encloses(*open_.back().record, record) || open_.size() == deepest_phases))
      close_last();
    if (record.what != What::worker) return add_phase(record);

    if (record.worker < 0 || record.worker >= most_workers) return;
    const auto worker = static_cast<std::size_t>(record.worker);
    Open& phase = open_.back();
    if (phase.busy_until.size() <= worker) phase.busy_until.resize(worker + 1);
    auto part = std::ranges::find(phase.parts, record.name, &Part::name);
    if (part == phase.parts.end()) part = phase.parts.insert(part, {.name = record.name, .times = Times{&arena_}});
    // G1 times each kind of root inside the worker's time for all of them.
    std::int64_t& busy_until = phase.busy_until[worker];
    part->nested |= record.end() <= busy_until && record.start < busy_until;
    busy_until = std::max(busy_until, record.end());
    if (part->times.size() <= worker) part->times.resize(phase.busy_until.size());
    part->times[worker] = part->times[worker].value_or(WallTime{}) + WallTime::from_ns(record.duration);
    if (lists_workers_) part->each.push_back({record.worker, WallTime::from_ns(record.duration), offset_of(record)});
  }

  void finish() {
    while (!open_.empty()) close_last();
    if (root_) visitor_.visit(*root_, rows_);
    root_ = nullptr;
    rows_.clear();
    arena_.release();
  }

 private:
  using Times = std::pmr::vector<std::optional<WallTime>>;
  struct Part {
    model::Name name;
    bool nested = false;
    Times times;
    std::vector<model::WorkerSpan> each{};
  };
  struct Open {
    const Record* record;
    std::pmr::vector<Part> parts;
    std::pmr::vector<std::int64_t> busy_until;
  };

  WallTime offset_of(const Record& record) const { return WallTime::from_ns(record.start - root_->start); }
  Kind kind() const { return root_->what == What::pause ? Kind::pause : Kind::concurrent; }

  void add_phase(const Record& record) {
    rows_.push_back({.name = record.name,
                     .depth = open_.size(),
                     .kind = kind(),
                     .net = WallTime::from_ns(record.duration),
                     .start = offset_of(record)});
    open_.push_back({&record, std::pmr::vector<Part>{&arena_}, std::pmr::vector<std::int64_t>{&arena_}});
  }

  void close_last() {
    for (Part& part : open_.back().parts) {
      core::WorkerRound round;
      for (const auto& time : part.times) {
        if (time) round.add({*time});
      }
      rows_.push_back({.name = part.name,
                       .depth = open_.size(),
                       .kind = kind(),
                       .workers = round,
                       .role = part.nested ? core::PartRole::detail : core::PartRole::part,
                       .each = std::move(part.each)});
    }
    open_.pop_back();
  }

  const TreeVisitor& visitor_;
  bool lists_workers_ = false;
  const Record* root_ = nullptr;
  std::vector<std::byte> room_ = std::vector<std::byte>(std::size_t{64} << 10U);
  std::pmr::monotonic_buffer_resource arena_{room_.data(), room_.size()};  ///< For the lists of one tree.
  std::vector<Open> open_;
  std::vector<model::PhaseRow> rows_;
};

/// By collection, and then outer before inner. Events come in runs of one collection, so only the runs need a full
/// sort.
std::vector<const Record*> in_order(std::span<const Record> phases) {
  std::vector<std::pair<std::int64_t, std::span<const Record>>> runs;
  for (auto first = phases.begin(), last = first; first != phases.end(); first = last) {
    first = std::find_if(first, phases.end(), is_phase);
    if (first == phases.end()) break;
    last = std::find_if(first, phases.end(),
                        [&](const Record& record) { return record.id != first->id || !is_phase(record); });
    runs.emplace_back(first->id, std::span{first, last});
  }
  std::ranges::sort(runs, {}, [](const auto& run) { return run.first; });

  std::vector<const Record*> ordered;
  ordered.reserve(phases.size());
  std::ptrdiff_t collection_start = 0;
  for (std::size_t i = 0; i < runs.size(); ++i) {
    for (const Record& record : runs[i].second) ordered.push_back(&record);
    if (i + 1 < runs.size() && runs[i + 1].first == runs[i].first) continue;
    std::sort(ordered.begin() + std::exchange(collection_start, std::ssize(ordered)), ordered.end(),
              [](const Record* a, const Record* b) {
                return std::tie(a->start, b->duration, a->what) < std::tie(b->start, a->duration, b->what);
              });
  }
  return ordered;
}

}  // namespace

std::vector<Record> nest_phases(std::span<const Record> phases, const TreeVisitor& visitor) {
  std::vector<Record> orphans;
  Tree pause{visitor};
  Tree concurrent{visitor};
  const auto holds = [](const Tree& tree, const Record& record) {
    return tree.root() != nullptr && encloses(*tree.root(), record);
  };
  for (const Record* next : in_order(phases)) {
    const Record& record = *next;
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
  }
  pause.finish();
  concurrent.finish();
  return orphans;
}

}  // namespace gcmeter::sources::jfr
