#include "app/launch/python.hpp"

#include <algorithm>
#include <cstdlib>
#include <filesystem>

#include "model/common_notes.hpp"
#include "runtimes/native/cpython.hpp"

namespace gcmeter::app {
namespace {

const model::NoteKind no_python_note{
    "no_python", "No program under `--python` loaded gcmeter's module.",
    "No Python was seen to load gcmeter's module. It must be CPython 3.8 or later, keep PYTHONPATH, have a writable "
    "/tmp, run without -I, -E or -S, and live for 50 ms. Otherwise call gcmeter.start() in the program."};

}  // namespace

Result<void> preload_python_module() {
  std::error_code ignored;
  const auto prefix = std::filesystem::read_symlink("/proc/self/exe", ignored).parent_path().parent_path();
  const std::string folder = prefix / "lib/gcmeter/python";
  if (!std::filesystem::exists(folder + "/sitecustomize.py", ignored))
    return failure("--python needs {}. gcmeter's packages have it", folder);
  if (folder.find(':') != std::string::npos)
    return failure("--python cannot put {} on PYTHONPATH, for its colon", folder);
  const char* given = std::getenv("PYTHONPATH");
  ::setenv("PYTHONPATH", (given && *given != '\0' ? folder + ':' + given : folder).c_str(), 1);
  return {};
}

void warn_if_python_unseen(model::Profile& profile) {
  if (std::ranges::any_of(profile.runs, runtimes::native::is_cpython)) return;
  std::erase_if(profile.total.warnings, [](const model::Warning& warning) { return model::notes::no_jvm.is(warning); });
  profile.total.warnings.push_back(no_python_note());
}

}  // namespace gcmeter::app
