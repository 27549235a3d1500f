#include "app/files/output_file.hpp"

#include <fcntl.h>
#include <poll.h>
#include <sys/mman.h>
#include <sys/sendfile.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <filesystem>
#include <optional>
#include <random>
#include <utility>

#include "app/files/gc_input.hpp"
#include "app/launch/signals.hpp"
#include "core/parse.hpp"
#include "sources/file.hpp"

namespace gcmeter::app {
namespace {

namespace fs = std::filesystem;
using sources::File;

constexpr int write_flags = O_WRONLY | O_CLOEXEC | O_NOCTTY;

tl::unexpected<std::string> cannot_write(const std::string& path) {
  return failure("cannot write {}: {}", path, sources::last_error());
}

/// /dev/stdout and the like. Opened anew, they would overwrite what the command sends to the same file.
std::optional<int> standard_stream(const std::string& path) {
  if (path == "-" || path == "/dev/stdout") return STDOUT_FILENO;
  if (path == "/dev/stderr") return STDERR_FILENO;
  return path.starts_with("/dev/fd/") ? core::to_integer<int>(core::base_name(path)) : std::nullopt;
}

constexpr off_t usual_profile_size = 16384;

bool has_room(int descriptor, off_t size) {
  struct stat info{};
  if (::fstat(descriptor, &info) != 0) return false;
  if (S_ISCHR(info.st_mode)) return ::write(descriptor, "", 0) == 0;
  return !S_ISREG(info.st_mode) || ::fallocate(descriptor, FALLOC_FL_KEEP_SIZE, 0, size) == 0 ||
         (errno != ENOSPC && errno != EDQUOT);
}

/// The file that a path names, or would create, through any links.
fs::path resolved(fs::path path) {
  constexpr int most_links = 40;
  std::error_code error;
  for (int links = 0; links < most_links && fs::is_symlink(path, error); ++links)
    path = path.parent_path() / fs::read_symlink(path, error);
  return fs::absolute(path, error);
}

/// Makes `to` hold what `from` does. Where room can be reserved, a full disk leaves it as it was.
bool copy_over(const File& from, const File& to) {
  const off_t size = ::lseek(from.descriptor(), 0, SEEK_END);
  if (!to || !has_room(to.descriptor(), size)) return false;
  for (off_t copied = 0; copied < size;) {
    if (::sendfile(to.descriptor(), from.descriptor(), &copied, static_cast<std::size_t>(size - copied)) <= 0)
      return false;
  }
  return ::ftruncate(to.descriptor(), size) == 0;
}

/// Gives the draft a name beside the target, and renames it. Returns the file, which is open for more.
File replace(const fs::path& target, const File& draft) {
  const std::string beside = target.parent_path() / fmt::format(".gcmeter-{:08x}", std::random_device{}());
  const std::string handle = fmt::format("/proc/self/fd/{}", draft.descriptor());
  const bool is_linked = ::linkat(AT_FDCWD, handle.c_str(), AT_FDCWD, beside.c_str(), AT_SYMLINK_FOLLOW) == 0;
  File file = is_linked ? draft.duplicate() : File::open(beside, write_flags | O_CREAT | O_EXCL);
  if (!file) return {};
  if (struct stat old{}; ::stat(target.c_str(), &old) == 0) {
    std::ignore = ::fchown(file.descriptor(), old.st_uid, old.st_gid);
    ::fchmod(file.descriptor(), old.st_mode & ACCESSPERMS);
  }
  if ((is_linked || copy_over(draft, file)) && ::rename(beside.c_str(), target.c_str()) == 0) return file;
  const int error = errno;
  ::unlink(beside.c_str());
  errno = error;
  return {};
}

}  // namespace

Result<void> OutputFile::check_content() const {
  const Content content = content_of(target_);
  if (content == Content::replaceable || (content == Content::profile && is_profile_)) return {};
  return failure("{} holds {}, and is not written over. Name another file for the output", name_,
                 content == Content::profile ? "a profile" : "GC data");
}

Result<OutputFile> OutputFile::claim(const std::string& path, bool is_profile) {
  OutputFile output;
  output.name_ = path == "-" ? "standard output" : path;
  output.is_profile_ = is_profile;
  const auto stream = standard_stream(path);
  struct stat info{};
  const bool exists = ::stat(path.c_str(), &info) == 0;
  if (stream || (exists && (!S_ISREG(info.st_mode) || info.st_nlink == 0))) {
    output.file_ = std::make_shared<File>(stream ? File{::fcntl(*stream, F_DUPFD_CLOEXEC, 0)}
                                                 : File::open(path, write_flags | O_TRUNC));
    output.is_published_ = true;
    if (!*output.file_ || (!stream && !has_room(output.file_->descriptor(), usual_profile_size)))
      return cannot_write(output.name_);
    return output;
  }

  if (!exists && errno != ENOENT) return cannot_write(path);
  output.target_ = resolved(path);
  const fs::path folder = fs::path{output.target_}.parent_path();
  if (::access(exists ? path.c_str() : folder.c_str(), W_OK) != 0) return cannot_write(path);
  if (auto allowed = output.check_content(); !allowed) return tl::unexpected{allowed.error()};
  File draft = File::open(folder, O_RDWR | O_TMPFILE);
  if (draft ? !has_room(draft.descriptor(), usual_profile_size) : errno == ENOSPC || errno == EDQUOT)
    return cannot_write(path);
  // Not every file system has nameless files, and the folder may be closed to us while the file is not.
  if (!draft) draft = File{::memfd_create("draft", MFD_CLOEXEC)};
  if (!draft) return cannot_write(path);
  output.file_ = std::make_shared<File>(std::move(draft));
  return output;
}

void OutputFile::append(std::string_view text) {
  if (!appended_ || text.empty()) return;
  const off_t end = target_.empty() ? 0 : ::lseek(file_->descriptor(), 0, SEEK_END);
  const BlockedSignals blocked{!target_.empty()};
  appended_ = write_text(file_->descriptor(), text).map_error([&](const std::string& why) {
    if (!target_.empty()) std::ignore = ::ftruncate(file_->descriptor(), end);
    return fmt::format("cannot write {}: {}", name_, why);
  });
}

Result<void> OutputFile::publish(std::string_view rest) {
  append(rest);
  if (is_published_ || !appended_) return appended_;
  // The command may have made the file meanwhile, or removed its folder, as `mvn clean` does.
  if (auto allowed = check_content(); !allowed) return allowed;
  std::error_code ignored;
  fs::create_directories(fs::path{target_}.parent_path(), ignored);
  const BlockedSignals blocked;
  File published = replace(target_, *file_);
  // A file that is mounted into a container, or is in another user's folder, can only be written in place.
  if (!published && (errno == EBUSY || errno == EACCES || errno == EPERM || errno == EROFS)) {
    published = File::open(target_, write_flags);
    if (!copy_over(*file_, published)) published = {};
  }
  if (!published) return cannot_write(name_);
  *file_ = std::move(published);
  is_published_ = true;
  return {};
}

Result<void> write_text(int descriptor, std::string_view text) {
  while (!text.empty()) {
    const ssize_t written = ::write(descriptor, text.data(), text.size());
    if (written >= 0) {
      text.remove_prefix(static_cast<std::size_t>(written));
    } else if (errno == EAGAIN) {
      // The command shares our streams, and may have left them non-blocking.
      pollfd writable{.fd = descriptor, .events = POLLOUT, .revents = 0};
      ::poll(&writable, 1, -1);
    } else if (errno != EINTR) {
      return tl::unexpected{sources::last_error()};
    }
  }
  return {};
}

void reserve_standard_streams() {
  for (const int stream : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO}) {
    // The lowest free descriptor is the one that is missing.
    if (::fcntl(stream, F_GETFD) < 0) ::open("/dev/null", O_RDONLY | O_CLOEXEC);
  }
}

}  // namespace gcmeter::app
