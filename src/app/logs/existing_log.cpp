#include "app/logs/existing_log.hpp"

#include <sys/stat.h>

#include <algorithm>
#include <filesystem>

#include "analysis/events/run_collector.hpp"
#include "analysis/merge/add_log.hpp"
#include "core/parse.hpp"
#include "model/common_notes.hpp"
#include "runtimes/hotspot/counters.hpp"
#include "sources/hotspot_log/log_reader.hpp"
#include "sources/logs/read_logs.hpp"
#include "sources/proc/process_root.hpp"

namespace gcmeter::app {
namespace {

namespace input = sources::input;
namespace proc = sources::proc;
using sources::File;

std::int64_t epoch_ns(std::chrono::system_clock::time_point time) {
  return std::chrono::nanoseconds{time.time_since_epoch()}.count();
}

struct stat status_of(const File& file) {
  struct stat info{};
  ::fstat(file.descriptor(), &info);
  return info;
}

/// A score for the detail in a file's first mebibyte, to choose among a JVM's logs. Nothing if it is no GC log.
std::optional<std::size_t> detail_of(const std::shared_ptr<const File>& file) {
  model::Names names;
  analysis::RunCollector builder;
  const auto size = std::min<std::uint64_t>(static_cast<std::uint64_t>(status_of(*file).st_size), 1U << 20U);
  try {
    const input::Input start{
        .open = [&] { return std::make_shared<input::Stream>(input::Stream::of_range(file, 0, size)); }};
    sources::logs::read_logs(sources::hotspot_log::syntax, {&start, 1}, {}, builder, names);
  } catch (const InputError&) {
    return std::nullopt;
  }
  const auto runs = builder.take_runs();
  if (runs.empty()) return std::nullopt;
  return runs.back().run.pauses ? 1 + runs.back().run.phases.size() : 0;
}

}  // namespace

ExistingLog::ExistingLog(const proc::Process& process, const std::string& path) {
  where_.since = std::chrono::system_clock::now() - (std::chrono::steady_clock::now() - process.started());
  if (!path.empty()) {
    where_.current = File::open(path, O_RDONLY | O_NONBLOCK);
    if (!where_.current) throw InputError{"{}: {}", path, sources::last_error()};
    where_.folder = File::open(std::filesystem::absolute(path).parent_path(), O_PATH);
    where_.name = core::base_name(path);
    return;
  }
  const auto written = proc::files_written(process);
  if (!written)
    throw InputError{"this user may not see the files of process {}; name its log with --log FILE", process.pid()};
  std::optional<std::size_t> best;
  for (const auto& [name, file] : *written) {
    // A log that has just been rotated is empty, and its last file shows what it is.
    auto detail = detail_of(file);
    if (!detail && status_of(*file).st_size == 0)
      detail = detail_of(std::make_shared<const File>(proc::open_in_root(process, name + ".0")));
    if (detail <= best) continue;
    best = detail;
    where_.name = core::base_name(name);
    where_.current = file->duplicate();
    where_.folder =
        proc::locate_below(process.directory().open_inside("root", O_PATH), name.substr(0, name.rfind('/')));
  }
  if (!best) {
    throw InputError{
        "process {0} writes no GC log to a file. `jcmd {0} VM.log output=gc.log what=gc*,safepoint` starts one, "
        "and --log FILE names one that is written elsewhere",
        process.pid()};
  }
}

void ExistingLog::begin(const model::Observation& seen, const model::Query& query, bool for_a_later_window) {
  const std::int64_t process_start = epoch_ns(where_.since);
  const auto jvm_start =
      (seen.counters ? runtimes::hotspot::started_at(*seen.counters) : std::nullopt).value_or(where_.since);
  model::Query windowed = query;
  // Nothing that the log holds so far is in the window.
  if (for_a_later_window)
    windowed.window.from = {epoch_ns(std::chrono::system_clock::now() + std::chrono::hours{24}), true};
  log_ = std::make_unique<FollowedLog>(
      sources::RotatingFile{std::move(where_)}, windowed,
      model::Stamp{.uptime = process_start - epoch_ns(jvm_start), .epoch = process_start});
  if (for_a_later_window) log_->catch_up();
}

void ExistingLog::open_window(std::chrono::system_clock::time_point start) {
  log_->start_window_at({epoch_ns(start), true});
}

void ExistingLog::add_to(model::MeasuredRun& live, const model::Observation& seen) {
  const bool is_whole_life = !seen.counters_before;
  live.evidence.activity.join_error = WallTime{std::chrono::milliseconds{20}};
  const model::Window::Edge end{epoch_ns(seen.start_time) + seen.wall.ns(), true};
  auto logged = log_->finish(is_whole_life ? std::nullopt : std::optional{end});
  const auto give_up = [&live](std::string reason) {
    live.warnings.push_back(model::notes::log_unusable({{"reason", std::move(reason)}}));
  };
  if (!logged) return give_up(logged.error());
  std::optional<analysis::RecordedRun>& log = *logged;
  if (!log) {
    // The log has nothing in the window, which the counters confirm or contradict.
    if (live.pauses && live.pauses->count > 0) give_up("the log has stopped growing, as on a full disk");
    return;
  }
  if (const auto collector = log->run.subject.collector;
      collector && live.subject.collector && collector != live.subject.collector)
    return give_up("the log is another JVM's");
  log->has_its_start |= !is_whole_life;
  analysis::add_log(live, std::move(*log));
}

}  // namespace gcmeter::app
