#include "app/output_file.hpp"

#include <fcntl.h>
#include <poll.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <filesystem>
#include <optional>
#include <utility>

#include "sources/file.hpp"

namespace gcmeter::app {
namespace {

constexpr int write_flags = O_WRONLY | O_CLOEXEC | O_NOCTTY;

tl::unexpected<std::string> cannot_write(const std::string& path) {
  return failure("cannot write {}: {}", path, sources::last_error());
}

/// /dev/stdout and the like. Opened anew, they would overwrite what the command sends to the same file.
std::optional<int> standard_stream(const std::string& path) {
  if (path == "-" || path == "/dev/stdout") return STDOUT_FILENO;
  if (path == "/dev/stderr") return STDERR_FILENO;
  return std::nullopt;
}

bool has_room(int descriptor) {
  struct stat info{};
  if (::fstat(descriptor, &info) != 0) return false;
  if (S_ISCHR(info.st_mode)) return ::write(descriptor, "", 0) == 0;
  constexpr off_t usual_profile_size = 16384;
  return !S_ISREG(info.st_mode) || ::fallocate(descriptor, FALLOC_FL_KEEP_SIZE, 0, usual_profile_size) == 0 ||
         (errno != ENOSPC && errno != EDQUOT);
}

}  // namespace

OutputFile::OutputFile(std::string path, int descriptor, bool created)
    : path_{std::move(path)}, descriptor_{descriptor}, created_{created} {}

OutputFile::OutputFile(OutputFile&& other) noexcept
    : path_{std::move(other.path_)},
      descriptor_{std::exchange(other.descriptor_, -1)},
      created_{other.created_},
      begun_{other.begun_} {}

OutputFile::~OutputFile() {
  if (descriptor_ < 0) return;
  ::close(descriptor_);
  if (created_ && !begun_) ::unlink(path_.c_str());
}

Result<OutputFile> OutputFile::claim(const std::string& path) {
  if (const auto stream = standard_stream(path)) {
    OutputFile file{path == "-" ? "standard output" : path, ::fcntl(*stream, F_DUPFD_CLOEXEC, 0), false};
    file.begun_ = true;
    if (file.descriptor_ < 0) return cannot_write(file.path_);
    return file;
  }
  const bool exists = ::access(path.c_str(), F_OK) == 0;
  OutputFile file{path, ::open(path.c_str(), write_flags | O_CREAT, 0666), !exists};
  if (file.descriptor_ < 0 || !has_room(file.descriptor_)) return cannot_write(path);
  return file;
}

Result<void> OutputFile::begin() {
  struct stat info{};
  if (::fstat(descriptor_, &info) != 0) return cannot_write(path_);
  if (!S_ISREG(info.st_mode)) return {};
  if (info.st_nlink == 0) {
    // The command removed it, as `mvn clean` does with its whole directory.
    std::error_code ignored;
    std::filesystem::create_directories(std::filesystem::path{path_}.parent_path(), ignored);
    ::close(std::exchange(descriptor_, ::open(path_.c_str(), write_flags | O_CREAT | O_TRUNC, 0666)));
    if (descriptor_ < 0) return cannot_write(path_);
  } else if (info.st_size > 0 && ::ftruncate(descriptor_, 0) != 0) {
    return cannot_write(path_);
  }
  return {};
}

Result<void> OutputFile::append(std::string_view text) {
  if (!std::exchange(begun_, true)) {
    if (auto begun = begin(); !begun) return begun;
  }
  return write_text(descriptor_, text).map_error([&](const std::string& why) {
    return fmt::format("cannot write {}: {}", path_, why);
  });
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
