#include "output/export/trace.hpp"

#include <algorithm>
#include <deque>
#include <tuple>

#include "core/groups.hpp"
#include "output/export/json.hpp"
#include "output/text/words.hpp"

namespace gcmeter::output {
namespace {

using model::PhaseRow;
using Rows = std::span<const PhaseRow>;

constexpr std::size_t most_lanes = 256;
constexpr std::size_t most_recent_roots = 64;
/// Logs stamp their lines in milliseconds, and a little late.
constexpr WallTime stamp_error{std::chrono::milliseconds{2}};
/// Pauses never overlap, however late their lines were.
constexpr WallTime any_error{std::chrono::seconds{1}};

/// A time in the unit of a trace.
std::string microseconds(WallTime time) {
  const std::int64_t ns = std::max<std::int64_t>(time.ns(), 0);
  return fmt::format("{}.{:03}", ns / 1000, ns % 1000);
}

double milliseconds(std::int64_t ns) {
  return static_cast<double>(ns) / 1e6;
}

std::string identity_of(const model::PhasesEvent& phases) {
  const std::string text = phases.gc_id ? fmt::format(R"("gc_id":{},)", *phases.gc_id) : "";
  return phases.trigger ? text + fmt::format(R"("trigger":{},)", json_string(*phases.trigger)) : text;
}

/// The summaries of the workers that are directly under the first row.
std::string summaries_of(Rows rows) {
  std::string text;
  for (const PhaseRow& row : rows.subspan(1)) {
    if (row.depth <= rows.front().depth) break;
    if (!row.workers || row.depth != rows.front().depth + 1) continue;
    text += fmt::format(R"({}:{{"workers":{},"min_ms":{},"max_ms":{},"sum_ms":{}}},)", json_string(*row.name),
                        row.workers->workers, milliseconds(row.workers->min_ns), milliseconds(row.workers->max_ns),
                        milliseconds(row.workers->sum_ns));
    if (row.each.empty() && text.find("\"worker_starts\"") == std::string::npos)
      text += R"("worker_starts":"not recorded",)";
  }
  return text;
}

std::string_view category_of(const PhaseRow& row) {
  return row.kind == Kind::pause ? "pause" : "concurrent";
}

/// Draws one run as a process of a trace. Each track is a thread of it.
class RunTrace : public model::RunTracer {
 public:
  RunTrace(TraceWriter& document, int process) : document_{document}, process_{process} {}

  void on_stop(WallTime end, const model::StopEvent& stop) override;
  void on_phases(WallTime end, const model::PhasesEvent& phases) override;
  void on_stall(WallTime end, WallTime duration) override;
  void on_heap(WallTime end, const model::HeapEvent& heap) override;
  model::TracePlace on_run_end(const model::Run& run, WallTime start) override;

 private:
  struct Slice {
    int track = 0;
    WallTime start{};
    WallTime duration{};

    WallTime end() const { return start + duration; }
  };
  struct Root {
    std::string name;
    Slice slice;
    bool has_children;
  };
  /// Tracks of one kind are listed together, in this order.
  enum class Group : std::uint8_t { safepoints, pauses, concurrent, workers, stalls };

  int track(Group group, const std::string& name, std::size_t lane = 0);
  /// On the first lane that is free. A slice that overlaps the last by no more than `rounding` is moved after it.
  Slice place(Group group, const std::string& name, WallTime start, WallTime duration, WallTime rounding);
  WallTime shifted(WallTime start);
  void add_children(const Slice& root, Rows rows);
  void add_workers(const Slice& root, Rows rows, const model::PhasesEvent& phases);
  void slice(const Slice& where, std::string_view name, std::string_view category, std::string_view arguments);

  TraceWriter& document_;
  int process_;
  std::optional<WallTime> shift_;
  std::map<std::pair<std::string, std::size_t>, int> tracks_;
  std::map<int, WallTime> busy_until_;
  std::deque<Root> recent_roots_;
};

void RunTrace::slice(const Slice& where, std::string_view name, std::string_view category, std::string_view arguments) {
  if (arguments.ends_with(',')) arguments.remove_suffix(1);
  document_.event(process_, fmt::format(R"("tid":{},"ph":"X","name":{},"cat":"{}","ts":{},"dur":{},"args":{{{}}})",
                                        where.track, json_string(name), category, microseconds(where.start),
                                        microseconds(where.duration), arguments));
}

int RunTrace::track(Group group, const std::string& name, std::size_t lane) {
  const auto [entry, is_new] = tracks_.try_emplace({name, lane}, 0);
  if (!is_new) return entry->second;
  const int id = entry->second = document_.new_track();
  document_.event(process_, fmt::format(R"("tid":{},"ph":"M","name":"thread_name","args":{{"name":{}}})", id,
                                        json_string(lane == 0 ? name : fmt::format("{} ({})", name, lane + 1))));
  document_.event(process_, fmt::format(R"("tid":{},"ph":"M","name":"thread_sort_index","args":{{"sort_index":{}}})",
                                        id, static_cast<int>(group)));
  return id;
}

WallTime RunTrace::shifted(WallTime start) {
  // A log may begin in the middle of a pause.
  if (!shift_) shift_ = std::max(WallTime{} - start, WallTime{});
  return start + *shift_;
}

RunTrace::Slice RunTrace::place(Group group, const std::string& name, WallTime start, WallTime duration,
                                WallTime rounding) {
  start = shifted(start);
  if (start < WallTime{}) duration = std::max(duration + std::exchange(start, WallTime{}), WallTime{});
  for (std::size_t lane = 0;; ++lane) {
    const int id = track(group, name, lane);
    WallTime& busy_until = busy_until_[id];
    if (start + rounding < busy_until && lane + 1 < most_lanes) continue;
    const Slice placed{id, std::max(start, busy_until), duration};
    busy_until = placed.end();
    return placed;
  }
}

void RunTrace::on_stop(WallTime end, const model::StopEvent& stop) {
  const Slice whole = place(Group::safepoints, "Safepoints", end - stop.stopped, stop.stopped, any_error);
  slice(whole, stop.operation ? *stop.operation : "Safepoint", "safepoint", "");
  if (stop.reach)
    slice({whole.track, whole.start, std::min(*stop.reach, whole.duration)}, "Reaching the safepoint", "safepoint", "");
}

void RunTrace::on_stall(WallTime end, WallTime duration) {
  slice(place(Group::stalls, "Allocation stalls", end - duration, duration, {}), "Allocation Stall", "stall", "");
}

void RunTrace::on_heap(WallTime end, const model::HeapEvent& heap) {
  const WallTime at = shifted(end);
  for (const auto& [name, bytes] : {std::pair{"Heap before GC", std::optional{heap.before}},
                                    {"Heap after GC", heap.after},
                                    {"Heap capacity", heap.capacity}}) {
    if (bytes && heap.collects)
      document_.event(process_, fmt::format(R"("ph":"C","name":"{}","ts":{},"args":{{"bytes":{}}})", name,
                                            microseconds(at), *bytes));
  }
}

void RunTrace::add_children(const Slice& root, Rows rows) {
  struct Open {
    std::size_t depth;
    WallTime next;
    WallTime end;
  };
  std::vector<Open> open{{rows.front().depth, root.start, root.end()}};
  for (std::size_t i = 1; i < rows.size() && rows[i].depth > rows.front().depth; ++i) {
    const PhaseRow& row = rows[i];
    if (!row.net) continue;
    while (open.back().depth >= row.depth) open.pop_back();
    Open& parent = open.back();
    const WallTime start = std::clamp(row.start ? root.start + *row.start : parent.next, parent.next, parent.end);
    const Slice child{root.track, start, std::min(*row.net, parent.end - start)};
    std::string arguments = summaries_of(rows.subspan(i));
    if (!row.start) arguments += R"("start":"not recorded: the phases are drawn one after another",)";
    if (child.duration < *row.net) arguments += fmt::format(R"("recorded_ms":{},)", milliseconds(row.net->ns()));
    slice(child, *row.name, category_of(row), arguments);
    parent.next = child.end();
    open.push_back({row.depth, start, child.end()});
  }
}

void RunTrace::add_workers(const Slice& root, Rows rows, const model::PhasesEvent& phases) {
  struct Work {
    const model::WorkerSpan* span;
    const PhaseRow* row;
  };
  std::vector<Work> timed;
  const std::string kind = rows.front().kind == Kind::pause ? "Worker" : "Concurrent worker";
  const auto track_name = [&](const model::WorkerSpan& span) { return fmt::format("{} {}", kind, span.worker); };
  for (const PhaseRow& row : rows) {
    for (const model::WorkerSpan& span : row.each) {
      if (span.start) {
        timed.push_back({&span, &row});
      } else if (span.duration > WallTime{}) {
        document_.event(
            process_,
            fmt::format(
                R"("tid":{},"ph":"i","s":"t","name":{},"cat":"worker","ts":{},"args":{{{}"duration_ms":{},"start":"not recorded: this mark is at the start of the pause or phase"}})",
                track(Group::workers, track_name(span)), json_string(*row.name), microseconds(root.start),
                identity_of(phases), milliseconds(span.duration.ns())));
      }
    }
  }
  std::ranges::sort(timed, {}, [](const Work& work) {
    return std::tuple{work.span->worker, work.span->start, WallTime{} - work.span->duration};
  });
  const std::string_view note =
      phases.source == model::RowSource::spans ? R"("note":"the sum of its scopes, from the start of the first")" : "";
  std::vector<Slice> open;
  for (std::size_t i = 0; i < timed.size(); ++i) {
    const model::WorkerSpan& span = *timed[i].span;
    Slice work{0, root.start + span.start.value_or(WallTime{}), span.duration};
    if (i > 0 && timed[i - 1].span->worker != span.worker) open.clear();
    while (!open.empty() && open.back().end() <= work.start) open.pop_back();
    if (!open.empty() && work.end() <= open.back().end()) {
      work.track = open.back().track;
    } else {
      work = place(Group::workers, track_name(span), work.start - shift_.value_or(WallTime{}), work.duration, {});
    }
    open.push_back(work);
    slice(work, *timed[i].row->name, "worker", note);
  }
}

void RunTrace::on_phases(WallTime end, const model::PhasesEvent& phases) {
  const Rows rows = phases.from_root();
  if (rows.empty()) return;
  const PhaseRow& root = rows.front();
  const WallTime duration = root.net.value_or(WallTime{});
  if (phases.source == model::RowSource::tables) {
    const auto same = std::ranges::find_if(recent_roots_, [&](const Root& known) {
      return model::is_same_phase(known.name, known.slice.duration, *root.name, duration);
    });
    if (same == recent_roots_.end()) return;
    // Phases that had lines of their own are drawn already.
    if (!same->has_children) add_children(same->slice, rows);
    add_workers(same->slice, rows, phases);
    recent_roots_.erase(same);
    return;
  }
  const bool is_exact = root.start.has_value();
  const bool has_parent = rows.size() < phases.rows.size();
  const std::string lane =
      has_parent ? *phases.rows[phases.rows.size() - rows.size() - 1].name + ": phases" : "Concurrent";
  const Slice placed =
      root.kind == Kind::pause
          ? place(Group::pauses, "Pauses", end - duration, duration, is_exact ? WallTime{} : any_error)
          : place(Group::concurrent, lane, end - duration, duration, is_exact ? WallTime{} : stamp_error);
  slice(placed, *root.name, category_of(root), identity_of(phases) + summaries_of(rows));
  add_children(placed, rows);
  add_workers(placed, rows, phases);
  const bool has_children =
      std::ranges::any_of(rows.subspan(1), [](const PhaseRow& row) { return row.net.has_value(); });
  recent_roots_.push_front({*root.name, placed, has_children});
  if (recent_roots_.size() > most_recent_roots) recent_roots_.pop_back();
}

model::TracePlace RunTrace::on_run_end(const model::Run& run, WallTime start) {
  document_.name_process(process_, run);
  return {process_, start + shift_.value_or(WallTime{})};
}

}  // namespace

TraceWriter::TraceWriter(std::function<void(std::string_view)> write)
    : write_{std::move(write)}, pending_{R"({"displayTimeUnit":"ms","traceEvents":[)"} {}

void TraceWriter::event(int process, std::string_view fields) {
  constexpr std::size_t batch = 65536;
  fmt::format_to(std::back_inserter(pending_), "{}\n{{\"pid\":{},{}}}", std::exchange(has_events_, true) ? "," : "",
                 process, fields);
  if (pending_.size() >= batch) write_(std::exchange(pending_, {}));
}

std::unique_ptr<model::RunTracer> TraceWriter::begin_run() {
  return std::make_unique<RunTrace>(*this, ++last_process_);
}

void TraceWriter::name_process(int process, const model::Run& run) {
  names_[process] = heading(run);
}

void TraceWriter::add_cpu(const model::Run& run, model::TracePlace place) {
  name_process(place.process, run);
  const model::Timeline timeline = run.timeline.value_or(model::Timeline{});
  for (std::size_t i = 1; i < timeline.cpu.size(); ++i) {
    const model::CpuPoint& from = timeline.cpu[i - 1];
    const model::CpuPoint& to = timeline.cpu[i];
    for (std::size_t group = 0; group < timeline.cpu_groups.size(); ++group) {
      const auto used = core::ratio(to.groups[group] - from.groups[group], to.at - from.at);
      if (!used) continue;
      event(place.process,
            fmt::format(R"("ph":"C","name":{},"ts":{},"args":{{"CPUs":{:.3f}}})",
                        json_string(fmt::format("CPU: {}", core::groups::label(timeline.cpu_groups[group]))),
                        microseconds(place.start + from.at), *used));
    }
  }
}

void TraceWriter::finish(const model::Profile& profile) {
  for (const model::Run& run : profile.runs) {
    if (run.sources.empty() || run.sources.front().kind != model::SourceKind::proc) continue;
    add_cpu(run, run.trace ? *run.trace : model::TracePlace{++last_process_});
  }
  for (const auto& [process, name] : names_)
    event(process, fmt::format(R"("ph":"M","name":"process_name","args":{{"name":{}}})", json_string(name)));
  write_(std::exchange(pending_, {}) + "\n]}\n");
}

}  // namespace gcmeter::output
