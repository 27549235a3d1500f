#include "app/launch/signals.hpp"
#include "cli/commands.hpp"

namespace gcmeter::cli {

int execute(const RecordOptions& options) {
  ::signal(SIGPIPE, SIG_IGN);
  const sigset_t interrupts = app::block_interrupts();
  const auto discovery = app::Discovery::open(options.discovery, complain);
  const model::Host host = discovery->refresh();
  const auto jvms = std::ranges::count(host.processes, model::Runtime::hotspot,
                                       [](const model::LiveProcess* process) { return process->subject.runtime; });
  // A JVM that is still starting is found at the next search.
  const std::string found = jvms == 1 ? "; 1 JVM so far" : fmt::format("; {} JVMs so far", jvms);
  complain(fmt::format("recording in {}{}", options.discovery.folder.value_or(""),
                       options.discovery.pids.empty() ? found : ""));
  for (const int pid : options.discovery.pids) {
    if (std::ranges::count(host.processes, pid, &model::LiveProcess::pid) == 0)
      complain(fmt::format("process {} is not a running JVM, and is recorded only once it is one", pid));
  }
  for (const model::LiveProcess* process : host.processes) {
    for (const model::Warning& warning : process->warnings) {
      if (warning.code == "no_hsperfdata" || warning.code == "memory_denied")
        complain(fmt::format("process {}: {}", process->pid, warning.message));
    }
  }
  while (!discovery->is_done() && !app::wait_for_signal(interrupts, discovery->poll())) {
  }
  discovery->finish();
  return done;
}

}  // namespace gcmeter::cli
