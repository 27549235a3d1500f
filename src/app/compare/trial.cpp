#include "app/compare/trial.hpp"

#include <poll.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/signalfd.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <deque>

#include "app/files/output_file.hpp"
#include "app/launch/loaded_server.hpp"
#include "app/launch/measure_command.hpp"
#include "app/launch/signals.hpp"
#include "core/parse.hpp"
#include "sources/file.hpp"
#include "sources/profile/reader.hpp"

namespace gcmeter::app {
namespace {

using sources::File;

/// Tells a trial to kill its command at once. The kernel sends it when gcmeter itself is killed.
int abort_signal() {
  return SIGRTMAX;
}

sigset_t caught_signals() {
  sigset_t signals = one_signal(SIGCHLD);
  for (const int signal : {SIGINT, SIGTERM, SIGHUP}) {
    if (!is_ignored(signal)) ::sigaddset(&signals, signal);
  }
  return signals;
}

/// Where gcmeter's input stands. Nothing unless it is one that can be read again.
std::optional<off_t> input_position() {
  const bool is_inherited = ::fcntl(STDIN_FILENO, F_GETFD) == 0 && ::isatty(STDIN_FILENO) == 0;
  const off_t position = is_inherited ? ::lseek(STDIN_FILENO, 0, SEEK_CUR) : -1;
  return position >= 0 ? std::optional{position} : std::nullopt;
}

/// The end of what a command printed.
class LastOutput {
 public:
  /// False at the end, or if nothing waits.
  bool read(const File& pipe) {
    std::array<char, 65536> buffer;
    const ssize_t size = ::read(pipe.descriptor(), buffer.data(), buffer.size());
    if (size <= 0) return false;
    text_.append(buffer.data(), static_cast<std::size_t>(size));
    // A JVM may exit with 0 after a thread died of it. A program that merely names the error has not.
    for (const std::string_view lead : {"\" ", "\n", "Caused by: ", "Exception: ", "due to "})
      out_of_memory_ |= text_.find(std::string{lead} + "java.lang.OutOfMemoryError") != std::string::npos;
    for (const char* words :
         {"Error occurred during initialization of VM", "Could not create the Java Virtual Machine"})
      failed_start_ |= text_.find(words) != std::string::npos;
    text_.erase(0, text_.size() - std::min<std::size_t>(text_.size(), 16384));
    return true;
  }

  bool out_of_memory() const { return out_of_memory_; }
  bool failed_start() const { return failed_start_; }

  std::string lines() const {
    std::deque<std::string_view> kept;
    std::string_view rest = text_;
    int frames = 0;
    for (auto line = core::take_word(rest, "\r\n"); !line.empty(); line = core::take_word(rest, "\r\n")) {
      // A deep stack would push out the line that names the exception.
      frames = line.starts_with("\tat ") ? frames + 1 : 0;
      if (frames == 3) kept.emplace_back("\t...");
      if (frames < 3 && !line.starts_with("NOTE: Picked up JDK_JAVA_OPTIONS")) kept.push_back(line);
      if (kept.size() > 10) kept.pop_front();
    }
    return fmt::format("{}", fmt::join(kept, "\n"));
  }

 private:
  std::string text_ = "\n";
  bool out_of_memory_ = false;
  bool failed_start_ = false;
};

/// Returns the command's exit status.
int measure_in_child(std::span<const std::string> command, const Measurement& how, pid_t parent, const File& output,
                     const File& result, const TrialHooks& hooks) {
  ::setsid();
  ::prctl(PR_SET_PDEATHSIG, abort_signal());
  if (::getppid() != parent) return own_failure;
  if (!input_position()) ::dup2(File::open("/dev/null").descriptor(), STDIN_FILENO);
  for (const int stream : {STDOUT_FILENO, STDERR_FILENO}) ::dup2(output.descriptor(), stream);
  const sigset_t signals = caught_signals();
  ::sigprocmask(SIG_UNBLOCK, &signals, nullptr);
  try {
    auto profile = measure_command(command, how);
    if (!profile) {
      std::ignore = write_text(STDERR_FILENO, profile.error().message);
      return profile.error().status;
    }
    const int status = profile->command.value_or(model::Command{}).exit_status;
    return write_text(result.descriptor(), hooks.to_json(*profile)) ? status : own_failure;
  } catch (const std::exception& error) {
    std::ignore = write_text(STDERR_FILENO, error.what());
    return own_failure;
  }
}

struct ChildEnd {
  LastOutput output{};
  int status = 0;
  bool timed_out = false;
  std::optional<int> interrupted_by{};
};

ChildEnd watch_child(pid_t child, const File& output, const File& signals, Instant deadline, const TrialHooks& hooks) {
  ChildEnd end;
  std::array<pollfd, 2> waits{{{output.descriptor(), POLLIN, 0}, {signals.descriptor(), POLLIN, 0}}};
  Instant next_tick;
  int requests_to_end = 0;
  while (::waitpid(child, &end.status, WNOHANG) == 0) {
    const Instant now = Clock::now();
    if (now >= next_tick) {
      hooks.tick();
      next_tick = now + std::chrono::seconds{1};
    }
    const auto wait = std::chrono::ceil<std::chrono::milliseconds>(std::min(next_tick, deadline) - now);
    ::poll(waits.data(), waits.size(), static_cast<int>(std::max<std::int64_t>(wait.count(), 0)));
    if (waits[0].revents != 0 && !end.output.read(output)) waits[0].fd = -1;
    signalfd_siginfo signal{};
    const bool interrupted = ::read(signals.descriptor(), &signal, sizeof signal) > 0 && signal.ssi_signo != SIGCHLD;
    if (!interrupted && Clock::now() < deadline) continue;
    // First SIGTERM, then the trial kills its command, and at last SIGKILL, for a trial that is itself stopped.
    if (++requests_to_end == 2) {
      ::kill(child, abort_signal());
    } else {
      ::kill(-child, requests_to_end == 1 ? SIGTERM : SIGKILL);
    }
    if (interrupted) end.interrupted_by = static_cast<int>(signal.ssi_signo);
    end.timed_out |= !interrupted;
    deadline =
        Clock::now() + (requests_to_end == 1 ? hooks.grace : std::max<Span>(hooks.grace, std::chrono::seconds{3}));
  }
  end.output.read(output);
  return end;
}

std::optional<std::string> reason_of_failure(const ChildEnd& end, const std::optional<model::Profile>& profile) {
  const int status = WIFEXITED(end.status) ? WEXITSTATUS(end.status) : 128 + WTERMSIG(end.status);
  if (end.output.out_of_memory() ||
      (profile && profile->total.out_of_memory && profile->total.out_of_memory->is_sure()))
    return "out of memory";
  if (end.timed_out) return "timed out";
  if (status == 128 + SIGKILL) return "killed, perhaps for lack of memory";
  if (status != 0) return fmt::format("exit status {}", status);
  if (profile && profile->command && profile->command->failure) return profile->command->failure;
  // A pipe hides a JVM's status. A script may also try options out, and then start a JVM that works.
  const bool has_run =
      profile && std::ranges::any_of(profile->runs, [](const model::Run& run) { return run.safepoints.has_value(); });
  return end.output.failed_start() && !has_run ? std::optional{"its JVM did not start"} : std::nullopt;
}

}  // namespace

void catch_interrupts() {
  ::signal(SIGCHLD, SIG_DFL);
  const sigset_t signals = caught_signals();
  ::sigprocmask(SIG_BLOCK, &signals, nullptr);
}

Result<void> check_input() {
  int waiting = 0;
  if (input_position() || ::isatty(STDIN_FILENO) != 0 || ::ioctl(STDIN_FILENO, FIONREAD, &waiting) != 0 || waiting == 0)
    return {};
  return failure(
      "standard input is a pipe, which cannot be replayed for each run. Save it in a file and use <FILE, or use "
      "</dev/null if the command reads none");
}

Result<Trial> run_trial(std::span<const std::string> command, Logging logging,
                        const std::optional<model::LoadPlan>& load, std::optional<Span> timeout,
                        const TrialHooks& hooks) {
  const sigset_t caught = caught_signals();
  while (const auto signal = wait_for_signal(caught, Instant{})) {
    if (signal->si_signo != SIGCHLD) return Trial{.interrupted_by = signal->si_signo};
  }
  if (const auto usable = load ? check_load(*load) : Result<void>{}; !usable) return tl::unexpected{usable.error()};
  const Measurement how{.logging = logging, .abort_signal = abort_signal(), .load = load};
  std::array<int, 2> ends{-1, -1};
  const bool has_pipe = ::pipe2(ends.data(), O_CLOEXEC) == 0;
  const File output{ends[0]};
  File output_writer{ends[1]};
  const File signals{::signalfd(-1, &caught, SFD_CLOEXEC | SFD_NONBLOCK)};
  const File result{::memfd_create("profile", MFD_CLOEXEC)};
  const std::optional<off_t> input_start = input_position();
  const pid_t parent = ::getpid();
  const pid_t child = has_pipe && signals && result ? ::fork() : -1;
  if (child < 0) return failure("cannot start a run: {}", sources::last_error());
  if (child == 0) ::_exit(measure_in_child(command, how, parent, output_writer, result, hooks));
  output_writer = {};
  ::fcntl(output.descriptor(), F_SETFL, O_NONBLOCK);

  const ChildEnd end = watch_child(child, output, signals, timeout ? Clock::now() + *timeout : Instant::max(), hooks);
  if (input_start) ::lseek(STDIN_FILENO, *input_start, SEEK_SET);
  if (end.interrupted_by) return Trial{.interrupted_by = end.interrupted_by};
  // Standard input is checked again, since the writer of a pipe may have been slow to begin.
  if (const auto input = check_input(); !input) return tl::unexpected{input.error()};
  ::lseek(result.descriptor(), 0, SEEK_SET);
  Trial trial;
  if (const std::string document = result.read_rest(SIZE_MAX).value_or(""); document.ends_with("}\n")) {
    auto stream = sources::input::Stream::of_bytes(document);
    trial.profile = std::move(sources::profile::read(stream).front());
  }
  if (auto reason = reason_of_failure(end, trial.profile)) trial.failure = {std::move(*reason), end.output.lines()};
  return trial;
}

}  // namespace gcmeter::app
