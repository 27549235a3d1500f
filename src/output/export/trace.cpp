#include "output/export/trace.hpp"

#include <algorithm>

#include "core/groups.hpp"
#include "output/export/json.hpp"
#include "output/export/run_trace.hpp"
#include "output/text/words.hpp"

namespace gcmeter::output {

std::string microseconds(WallTime time) {
  const std::int64_t ns = std::max<std::int64_t>(time.ns(), 0);
  return fmt::format("{}.{:03}", ns / 1000, ns % 1000);
}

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
