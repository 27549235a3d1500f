#include "app/launch/launch.hpp"

#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <vector>

#include "app/launch/signals.hpp"
#include "sources/file.hpp"

namespace gcmeter::app {
namespace {

using sources::File;

tl::unexpected<LaunchError> cannot_start(LaunchStatus status, const std::string& program) {
  return tl::unexpected{LaunchError{status, fmt::format("cannot run {}: {}", program, sources::last_error())}};
}

/// The other end of a pipe must see it close when the command closes it.
void release_streams() {
  const File null = File::open("/dev/null", O_RDWR);
  if (!null) return;
  for (const int stream : {STDIN_FILENO, STDOUT_FILENO}) ::dup2(null.descriptor(), stream);
}

}  // namespace

void become(std::span<const std::string> command) {
  std::vector<std::string> words{command.begin(), command.end()};
  std::vector<char*> arguments;
  arguments.reserve(words.size() + 1);
  for (std::string& word : words) arguments.push_back(word.data());
  arguments.push_back(nullptr);
  ::execvp(words.front().c_str(), arguments.data());
}

tl::expected<int, LaunchError> launch(std::span<const std::string> command) {
  std::array<int, 2> ends{};
  if (::pipe2(ends.data(), O_CLOEXEC) != 0) return cannot_start(own_failure, command.front());
  const File exec_error{ends[0]};
  File exec_error_writer{ends[1]};

  const sigset_t everything = all_signals();
  sigset_t given_mask;
  ::sigprocmask(SIG_SETMASK, &everything, &given_mask);
  // While SIGCHLD is ignored, children leave no exit status.
  const auto given_on_child = ::signal(SIGCHLD, SIG_DFL);
  ::prctl(PR_SET_CHILD_SUBREAPER, 1);

  const pid_t parent = ::getpid();
  const pid_t child = ::fork();
  if (child < 0) return cannot_start(own_failure, command.front());
  if (child == 0) {
    ::prctl(PR_SET_PDEATHSIG, SIGKILL);
    if (::getppid() != parent) ::_exit(own_failure);
    ::signal(SIGCHLD, given_on_child);
    ::sigprocmask(SIG_SETMASK, &given_mask, nullptr);
    become(command);
    const int error = errno;
    ::_exit(::write(ends[1], &error, sizeof error) < 0 ? own_failure : cannot_execute);
  }

  exec_error_writer = {};
  if (int error = 0; ::read(exec_error.descriptor(), &error, sizeof error) == sizeof error) {
    ::waitpid(child, nullptr, 0);
    errno = error;
    return cannot_start(error == ENOENT ? not_found : cannot_execute, command.front());
  }
  release_streams();
  sources::allow_more_descriptors();
  return child;
}

}  // namespace gcmeter::app
