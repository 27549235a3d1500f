#include "app/polling/end_watch.hpp"

#include <sys/stat.h>
#include <sys/wait.h>

#include <algorithm>

#include "core/parse.hpp"

namespace gcmeter::app {
namespace {

bool redirects_crash_report(const std::string& options) {
  return options.find("ErrorFile") != std::string::npos ||
         options.find("+SuppressFatalErrorMessage") != std::string::npos;
}

}  // namespace

EndWatch::EndWatch(const sources::proc::Process& process) : pid_{process.pid()} {
  const model::Identity identity = process.identity();
  if (std::ranges::any_of(identity.arguments, redirects_crash_report) ||
      redirects_crash_report(identity.options_before + identity.options_after))
    return;
  is_report_in_working_folder_ = true;
  find_working_folder(process);
}

void EndWatch::find_working_folder(const sources::proc::Process& process) {
  if (!is_report_in_working_folder_) return;
  sources::File folder = process.directory().open_inside("cwd", O_PATH | O_DIRECTORY);
  if (folder.can_be_kept()) working_folder_ = std::move(folder);
}

void EndWatch::read_status() {
  // HotSpot itself uses these, but so may a program.
  constexpr int after_a_crash_with_no_core = 1;
  constexpr int after_out_of_memory = 3;
  siginfo_t child{};
  if (::waitid(P_PID, static_cast<id_t>(pid_), &child, WEXITED | WNOHANG | WNOWAIT) != 0 || child.si_pid == 0) return;
  if (child.si_code != CLD_EXITED) {
    by_status_ = model::Ending::killed;
  } else if (child.si_status != after_a_crash_with_no_core && child.si_status != after_out_of_memory) {
    by_status_ = model::Ending::exited;
  }
}

bool EndWatch::has_crash_report(const Sampler& sampler) const {
  // The file of its counters is named by the pid that the JVM has in its own namespace.
  const auto& counters = sampler.counters.mapping();
  const std::string name =
      fmt::format("hs_err_pid{}.log", counters ? core::base_name(counters->path) : std::to_string(pid_));
  // It goes to /tmp if the working folder cannot be written. An older one is of an earlier JVM with that pid.
  return std::ranges::any_of(std::array{name, "/tmp/" + name}, [this](const std::string& path) {
    struct stat info{};
    return ::fstatat(working_folder_.descriptor(), path.c_str(), &info, 0) == 0 &&
           info.st_mtime >= std::chrono::system_clock::to_time_t(since_);
  });
}

model::Ending EndWatch::ending(const Sampler& sampler, const StopPoller* poller) const {
  using enum model::Ending;
  using LastSafepoint = runtimes::hotspot::StopFinder::LastSafepoint;
  if (by_status_) return *by_status_;
  const std::optional<bool> has_removed_its_file = sampler.counters.is_removed();
  if (has_removed_its_file == false || has_crash_report(sampler)) return killed;
  if (!has_removed_its_file) return ended;
  const LastSafepoint last = poller ? poller->last_safepoint() : LastSafepoint::unclear;
  if (last == LastSafepoint::of_an_exit || (last == LastSafepoint::likely_of_an_exit && working_folder_) ||
      runtimes::hotspot::has_only_daemon_threads(sampler.counters.read().value_or(model::Counters{})))
    return exited;
  return last == LastSafepoint::of_no_exit ? killed : ended;
}

}  // namespace gcmeter::app
