#include "app/logs/option_check.hpp"

#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <csignal>
#include <cstdlib>
#include <filesystem>
#include <sstream>
#include <vector>

#include "app/launch/launch.hpp"
#include "runtimes/hotspot/java_command.hpp"
#include "sources/file.hpp"

namespace gcmeter::app {
namespace {

namespace hotspot = runtimes::hotspot;
using Words = std::vector<std::string>;

constexpr std::array option_variables{"JAVA_TOOL_OPTIONS", "JDK_JAVA_OPTIONS", "_JAVA_OPTIONS"};

/// The file of options that a word names. Empty if it names none.
std::string file_named_by(const std::string& word) {
  if (word.starts_with('@')) return word.substr(1);
  return word.starts_with("-XX:VMOptionsFile=") ? word.substr(word.find('=') + 1) : "";
}

/// Puts the options of each file in its place. A pipe is left unread, since the command needs what it holds.
Words with_files_read(std::span<const std::string> words) {
  Words all;
  for (const std::string& word : words) {
    std::error_code ignored;
    if (!std::filesystem::is_regular_file(file_named_by(word), ignored)) {
      all.push_back(word);
      continue;
    }
    std::istringstream text{sources::File::open(file_named_by(word)).read_rest(1U << 20U).value_or("")};
    for (std::string line; std::getline(text, line);)
      std::ranges::copy(hotspot::split_options(line.substr(0, line.find('#'))), std::back_inserter(all));
  }
  return all;
}

bool exits_with_zero(const Words& words) {
  // While SIGCHLD is ignored, children leave no exit status.
  const auto given_on_child = ::signal(SIGCHLD, SIG_DFL);
  const pid_t child = ::fork();
  if (child == 0) {
    const sources::File null = sources::File::open("/dev/null", O_RDWR);
    for (const int stream : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO}) ::dup2(null.descriptor(), stream);
    for (const char* name : option_variables) ::unsetenv(name);
    become(words);
    ::_exit(1);
  }
  int status = 1;
  if (child > 0) ::waitpid(child, &status, 0);
  ::signal(SIGCHLD, given_on_child);
  return status == 0;
}

}  // namespace

bool knows_its_options(std::span<const std::string> command, bool is_legacy) {
  Words words{command.front()};
  for (const std::string name : option_variables) {
    const char* value = is_legacy && name == "JDK_JAVA_OPTIONS" ? nullptr : std::getenv(name.c_str());
    std::ranges::copy(hotspot::split_options(value ? value : ""), std::back_inserter(words));
  }
  words.insert(words.end(), command.begin() + 1, command.end());
  words = with_files_read(words);
  words.resize(hotspot::end_of_options(words));
  const auto is_in_doubt = [](const std::string& word) {
    return !file_named_by(word).empty() || word == "-XX:-IgnoreUnrecognizedVMOptions";
  };
  if (std::ranges::any_of(words, is_in_doubt)) return false;
  // A mistake in these is never skipped. -Xlog would rotate the user's log, and -version would start their agents.
  std::erase_if(words, [is_legacy](const std::string& word) {
    return (word.starts_with("-Xlog") && !is_legacy) || word.starts_with("-agent") || word.starts_with("-javaagent");
  });
  words.emplace_back("-Xinternalversion");
  return exits_with_zero(words);
}

}  // namespace gcmeter::app
