#include "app/watch/read_counters.hpp"

#include <unistd.h>

#include "core/parse.hpp"
#include "runtimes/hotspot/hotspot.hpp"
#include "sources/hsperf/decode.hpp"
#include "sources/hsperf/live_counters.hpp"

namespace gcmeter::app {
namespace {

namespace proc = sources::proc;
using sources::File;

Result<model::Counters> of_process(int pid) {
  const auto process = proc::check_mount().and_then([pid] { return proc::Process::open(pid); });
  if (!process) return tl::unexpected{process.error()};
  const auto files = proc::read_mapped_files(*process);
  if (files && !files->hotspot && !files->counters)
    return failure("process {} is not a HotSpot JVM or a host of libgcmeter, and has no counters", pid);
  sources::hsperf::LiveCounters counters;
  counters.find(*process, files);
  return counters.read().map_error([&](const model::CountersGap& gap) {
    return fmt::format("process {}: {}", pid, runtimes::hotspot::explain_missing_counters(process->identity(), gap));
  });
}

Result<model::Counters> of_file(const std::string& path) {
  const File file = path == "-" ? File{::dup(STDIN_FILENO)} : File::open(path);
  if (!file) return failure("{}: {}", path, sources::last_error());
  return sources::hsperf::read(file).map_error(
      [&](const std::string& why) { return fmt::format("{}: {}", path, why); });
}

}  // namespace

Result<model::Counters> read_counters(const std::string& pid_or_file) {
  const auto pid = core::to_integer<int>(pid_or_file);
  if (!pid) return of_file(pid_or_file);
  auto live = of_process(*pid);
  if (::access(pid_or_file.c_str(), F_OK) != 0) return live;
  auto saved = of_file(pid_or_file);
  constexpr std::string_view start = "sun.rt.createVmBeginTime";
  if (live && (!saved || saved->number(start) != live->number(start))) {
    return failure("{0} is both a JVM and a file here; say ./{0} for the file, or change directory for the JVM", *pid);
  }
  return saved;
}

}  // namespace gcmeter::app
