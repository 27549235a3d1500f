#include "app/launch/boehm.hpp"

#include <unistd.h>

#include <algorithm>
#include <cstdlib>
#include <filesystem>

#include "model/common_notes.hpp"
#include "sources/file.hpp"

namespace gcmeter::app {
namespace {

const model::NoteKind no_boehm_note{
    "no_boehm", "No program under `--boehm` used that collector.",
    "No program was seen to use the Boehm collector. It must be linked with the shared libgc, not load it later, keep "
    "LD_PRELOAD, have a writable /tmp and live for some milliseconds."};

}  // namespace

Result<void> preload_boehm_adapter() {
  std::error_code ignored;
  const auto prefix = std::filesystem::read_symlink("/proc/self/exe", ignored).parent_path().parent_path();
  std::string path = prefix / "lib/gcmeter/libgcmeter-boehm.so";
  // It stays open, for the name below.
  static const auto adapter = sources::File::open(path);
  if (!adapter) return failure("--boehm needs {}: {}. gcmeter's packages have it", path, sources::last_error());
  // These separate the entries of LD_PRELOAD, which has no quoting.
  if (path.find_first_of(" :$") != std::string::npos)
    path = fmt::format("/proc/{}/fd/{}", ::getpid(), adapter.descriptor());
  const char* given = std::getenv("LD_PRELOAD");
  ::setenv("LD_PRELOAD", (given ? fmt::format("{}:{}", given, path) : path).c_str(), 1);
  return {};
}

void warn_if_boehm_unseen(model::Profile& profile) {
  if (std::ranges::any_of(profile.runs, [](const auto& run) { return run.subject.runtime == model::Runtime::boehm; }))
    return;
  std::erase_if(profile.total.warnings, [](const model::Warning& warning) { return model::notes::no_jvm.is(warning); });
  profile.total.warnings.push_back(no_boehm_note());
}

}  // namespace gcmeter::app
