#include "app/launch/adapters.hpp"

#include <unistd.h>

#include <algorithm>
#include <cstdlib>
#include <filesystem>

#include "model/common_notes.hpp"
#include "model/result.hpp"
#include "runtimes/native/cpython.hpp"
#include "sources/file.hpp"

namespace gcmeter::app {
namespace {

const model::NoteKind no_boehm_note{
    "no_boehm",
    "No program under `--boehm` used that collector. Check that the program loads libgc as a shared library.",
    "No program was seen to use the Boehm collector. It must be linked with the shared libgc, not load it later, keep "
    "LD_PRELOAD, have a writable /tmp and live for some milliseconds."};
const model::NoteKind no_python_note{
    "no_python",
    "No program under `--python` loaded gcmeter's module. Check that the command starts a CPython that reads "
    "`PYTHONPATH`.",
    "No Python was seen to load gcmeter's module. It must be CPython 3.8 or later, keep PYTHONPATH, have a writable "
    "/tmp, run without -I, -E or -S, and live for 50 ms. Otherwise call gcmeter.start() in the program."};

std::string installed_path(std::string_view name) {
  std::error_code ignored;
  return std::filesystem::read_symlink("/proc/self/exe", ignored).parent_path().parent_path() / "lib/gcmeter" / name;
}

/// The user expects no JVM, so the note takes the place of the one which says that there was none.
void warn_of_no_host(model::Profile& profile, const model::NoteKind& note) {
  std::erase_if(profile.total.warnings, [](const model::Warning& warning) { return model::notes::no_jvm.is(warning); });
  profile.total.warnings.push_back(note());
}

}  // namespace

void preload_boehm_adapter() {
  std::string path = installed_path("libgcmeter-boehm.so");
  // It stays open, for the name below.
  static const auto adapter = sources::File::open(path);
  if (!adapter) throw InputError{"--boehm needs {}: {}. gcmeter's packages have it", path, sources::last_error()};
  // These separate the entries of LD_PRELOAD, which has no quoting.
  if (path.find_first_of(" :$") != std::string::npos)
    path = fmt::format("/proc/{}/fd/{}", ::getpid(), adapter.descriptor());
  const char* given = std::getenv("LD_PRELOAD");
  ::setenv("LD_PRELOAD", (given ? fmt::format("{}:{}", given, path) : path).c_str(), 1);
}

void preload_python_module() {
  const std::string folder = installed_path("python");
  if (std::error_code ignored; !std::filesystem::exists(folder + "/sitecustomize.py", ignored))
    throw InputError{"--python needs {}. gcmeter's packages have it", folder};
  if (folder.find(':') != std::string::npos)
    throw InputError{"--python cannot put {} on PYTHONPATH, for its colon", folder};
  const char* given = std::getenv("PYTHONPATH");
  ::setenv("PYTHONPATH", (given && *given != '\0' ? folder + ':' + given : folder).c_str(), 1);
}

void warn_if_boehm_unseen(model::Profile& profile) {
  const auto is_boehm = [](const model::Run& run) { return run.subject.runtime == model::Runtime::boehm; };
  if (std::ranges::none_of(profile.runs, is_boehm)) warn_of_no_host(profile, no_boehm_note);
}

void warn_if_python_unseen(model::Profile& profile) {
  if (std::ranges::none_of(profile.runs, runtimes::native::is_cpython)) warn_of_no_host(profile, no_python_note);
}

}  // namespace gcmeter::app
