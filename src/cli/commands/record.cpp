#include "app/launch/signals.hpp"
#include "cli/outputs.hpp"
#include "cli/recording.hpp"

namespace gcmeter::cli {

int execute(const RecordOptions& options) {
  ::signal(SIGPIPE, SIG_IGN);
  const sigset_t interrupts = app::block_interrupts();
  app::Discovery::Wishes wishes = wishes_of(options);
  wishes.reads_memory = true;
  wishes.diagnoses = false;
  return status_of(app::Discovery::open(std::move(wishes)).map([&](const auto& discovery) {
    const model::Host host = discovery->refresh();
    const auto jvms = std::ranges::count(host.processes, model::Runtime::hotspot,
                                         [](const model::LiveProcess* process) { return process->subject.runtime; });
    // A JVM that is still starting is found at the next search.
    const std::string found = jvms == 1 ? "; 1 JVM so far" : fmt::format("; {} JVMs so far", jvms);
    complain(fmt::format("recording in {}{}", options.folder.value_or(""), options.pids.empty() ? found : ""));
    for (const int pid : options.pids) {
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
  }));
}

}  // namespace gcmeter::cli
