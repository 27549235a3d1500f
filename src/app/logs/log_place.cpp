#include "app/logs/log_place.hpp"

#include <linux/posix_acl.h>
#include <linux/posix_acl_xattr.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/statvfs.h>
#include <sys/xattr.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <cstdlib>
#include <random>

#include "sources/file.hpp"

namespace gcmeter::app {
namespace {

using sources::File;

constexpr std::string_view common_prefix = "gcmeter-log-";
constexpr runtimes::hotspot::Rotation usual_rotation{.files = 5, .file_bytes = 2 << 20};
/// HotSpot's limits.
constexpr runtimes::hotspot::Rotation finest_rotation{.files = 1000, .file_bytes = 8 << 10};
/// A JVM prints an error when it cannot write its log, so the folder must have room for a few whole ones.
constexpr std::uint64_t least_room = 32 << 20;
/// By then the gcmeter that asked for a log has read it.
constexpr std::chrono::minutes age_of_leftovers{10};

bool is_usable(const std::string& folder) {
  struct statvfs room{};
  // The option has no quoting that every JDK takes.
  return folder.starts_with('/') && folder.find_first_of(" \t\n:%\"'") == std::string::npos &&
         ::access(folder.c_str(), W_OK | X_OK | R_OK) == 0 && ::statvfs(folder.c_str(), &room) == 0 &&
         room.f_bavail * room.f_frsize >= least_room;
}

/// Makes the folder if need be. False if another user, or a link, has taken its name.
bool make_private_folder(const std::string& path) {
  ::mkdir(path.c_str(), S_IRWXU);
  const File folder = File::open(path, O_RDONLY | O_DIRECTORY | O_NOFOLLOW);
  struct stat info{};
  if (::fstat(folder.descriptor(), &info) != 0 || info.st_uid != ::geteuid()) return false;
  constexpr auto anyone = static_cast<std::uint32_t>(ACL_UNDEFINED_ID);
  constexpr struct {
    posix_acl_xattr_header header;
    std::array<posix_acl_xattr_entry, 3> entries;
  } owner_only{{POSIX_ACL_XATTR_VERSION},
               {{{ACL_USER_OBJ, ACL_READ | ACL_WRITE, anyone}, {ACL_GROUP_OBJ, 0, anyone}, {ACL_OTHER, 0, anyone}}}};
  // On a file system without access lists, only a closed folder keeps the logs private.
  const bool has_list =
      ::fsetxattr(folder.descriptor(), "system.posix_acl_default", &owner_only, sizeof owner_only, 0) == 0;
  constexpr mode_t open_to_writers = S_ISVTX | S_IWGRP | S_IXGRP | S_IWOTH | S_IXOTH;
  return ::fchmod(folder.descriptor(), has_list ? S_IRWXU | open_to_writers : S_IRWXU) == 0;
}

/// The kernel grants a write lease only on a file that nobody else has open.
bool is_open_elsewhere(const File& file) {
  return ::fcntl(file.descriptor(), F_SETLEASE, F_WRLCK) != 0 && errno == EAGAIN;
}

}  // namespace

Result<LogPlace> LogPlace::choose() {
  LogPlace place;
  const char* temporary = std::getenv("TMPDIR");
  // A JVM writes its log inside its pauses, so memory comes before a disk.
  for (const char* parent : {"/dev/shm", "/tmp", temporary ? temporary : ""}) {
    const std::string folder = fmt::format("{}/gcmeter-logs-{}", parent, ::geteuid());
    if (place.folder_.empty() && is_usable(parent) && make_private_folder(folder)) place.folder_ = folder;
  }
  if (place.folder_.empty())
    return failure("none of /dev/shm, /tmp and TMPDIR has room for a private folder of {} MiB", least_room >> 20U);
  std::random_device random;
  place.prefix_ = fmt::format("{}{:08x}{:08x}-", common_prefix, random(), random());

  // A JVM rotates a file only once it is past the size.
  rlimit largest_file{};
  ::getrlimit(RLIMIT_FSIZE, &largest_file);
  const auto bytes = static_cast<std::int64_t>(std::min<rlim_t>(usual_rotation.file_bytes, largest_file.rlim_cur / 2));
  if (bytes < finest_rotation.file_bytes) return failure("`ulimit -f` leaves no room for one");
  place.rotation_ = {std::min(usual_rotation.files * usual_rotation.file_bytes / bytes, finest_rotation.files), bytes};
  return place;
}

void LogPlace::clean_up() const {
  const File folder = File::open(folder_, O_PATH);
  const auto long_ago = std::chrono::system_clock::to_time_t(std::chrono::system_clock::now() - age_of_leftovers);
  for (const std::string& name : folder.entries()) {
    struct stat info{};
    if (!name.starts_with(common_prefix) ||
        ::fstatat(folder.descriptor(), name.c_str(), &info, AT_SYMLINK_NOFOLLOW) != 0)
      continue;
    if (!S_ISREG(info.st_mode) || (!name.starts_with(prefix_) && info.st_mtime > long_ago)) continue;
    if (!is_open_elsewhere(folder.open_inside(name, O_RDONLY | O_NOFOLLOW | O_NONBLOCK)))
      ::unlinkat(folder.descriptor(), name.c_str(), 0);
  }
}

}  // namespace gcmeter::app
