#include "sources/jdk_home.hpp"

#include <unistd.h>

#include <cstdlib>
#include <filesystem>
#include <sstream>

#include "core/parse.hpp"
#include "sources/file.hpp"

namespace gcmeter::sources {
namespace {

namespace fs = std::filesystem;

fs::path find_program(const std::string& name) {
  const char* variable = std::getenv("PATH");
  std::istringstream folders{name.find('/') == std::string::npos && variable ? variable : ""};
  std::error_code ignored;
  for (std::string folder; std::getline(folders, folder, ':');) {
    const fs::path candidate = fs::path{folder} / name;
    if (fs::is_regular_file(candidate, ignored) && ::access(candidate.c_str(), X_OK) == 0)
      return fs::canonical(candidate, ignored);
  }
  return fs::canonical(name, ignored);
}

}  // namespace

LogSyntax log_syntax_of(const std::string& java) {
  const fs::path program = find_program(java);
  // A script may pass its arguments to any JVM.
  if (File::open(program).read_rest(4) != "\177ELF") return LogSyntax::unknown;
  const fs::path home = program.parent_path().parent_path();
  const auto has = [&](const char* name) { return ::access((home / name).c_str(), F_OK) == 0; };

  const std::string release =
      File::open((home.filename() == "jre" ? home.parent_path() : home) / "release").read_rest(65536).value_or("");
  const bool is_openj9 = has("lib/j9vm") || has("lib/amd64/j9vm") || has("jre/lib/amd64/j9vm") ||
                         release.find("OPENJ9") != std::string::npos || release.find("Openj9") != std::string::npos;
  if (is_openj9) return LogSyntax::unknown;
  constexpr std::string_view key = "JAVA_VERSION=\"";
  if (const std::size_t at = release.find(key); at != std::string::npos) {
    std::string_view version = std::string_view{release}.substr(at + key.size());
    if (const auto major = core::to_integer(core::take_word(version, ".\"-+")))
      return major == 1 ? LogSyntax::legacy : LogSyntax::unified;
  }
  if (has("lib/rt.jar") || has("jre/lib/rt.jar")) return LogSyntax::legacy;
  return has("lib/modules") ? LogSyntax::unified : LogSyntax::unknown;
}

}  // namespace gcmeter::sources
