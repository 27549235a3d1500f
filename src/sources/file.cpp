#include "sources/file.hpp"

#include <sys/resource.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <climits>
#include <filesystem>
#include <system_error>
#include <thread>

namespace gcmeter::sources {

File::~File() {
  const int error = errno;
  if (descriptor_ >= 0) ::close(descriptor_);
  errno = error;
}

File File::open(const std::string& path, int flags) {
  return File{::open(path.c_str(), flags | O_CLOEXEC | O_NOCTTY, 0666)};
}

File File::open_inside(const std::string& path, int flags) const {
  if (!*this) return {};
  return File{::openat(descriptor_, path.c_str(), flags | O_CLOEXEC | O_NOCTTY)};
}

struct stat File::status() const {
  struct stat info{};
  if (descriptor_ >= 0) ::fstat(descriptor_, &info);
  return info;
}

std::string File::link_target(const std::string& name) const {
  std::array<char, PATH_MAX> buffer;
  const ssize_t size = ::readlinkat(descriptor_, name.c_str(), buffer.data(), buffer.size());
  return {buffer.data(), static_cast<std::size_t>(std::max<ssize_t>(size, 0))};
}

std::optional<std::string_view> File::read_start(std::span<char> buffer) const {
  if (!*this) return std::nullopt;
  const ssize_t size = ::pread(descriptor_, buffer.data(), buffer.size(), 0);
  if (size < 0) return std::nullopt;
  return std::string_view{buffer.data(), static_cast<std::size_t>(size)};
}

std::optional<std::string> File::read_rest(std::size_t limit) const {
  if (!*this) return std::nullopt;
  std::string content;
  std::size_t filled = 0;
  while (filled < limit) {
    if (filled == content.size()) content.resize(std::min(limit, std::max<std::size_t>(4096, 2 * filled)));
    const ssize_t size = ::read(descriptor_, &content[filled], content.size() - filled);
    if (size < 0) return std::nullopt;
    if (size == 0) break;
    filled += static_cast<std::size_t>(size);
  }
  content.resize(filled);
  return content;
}

std::vector<std::string> File::entries() const {
  std::vector<std::string> names;
  std::error_code error;
  for (std::filesystem::directory_iterator entry{"/proc/self/fd/" + std::to_string(descriptor_), error}, end;
       !error && entry != end; entry.increment(error))
    names.push_back(entry->path().filename());
  return names;
}

bool File::can_be_kept() const {
  rlimit limit{};
  return *this && ::getrlimit(RLIMIT_NOFILE, &limit) == 0 && static_cast<rlim_t>(descriptor_) < limit.rlim_cur / 2;
}

void close_in_background(File file) {
  if (!file) return;
  try {
    std::thread{[](File /*closed*/) {}, std::move(file)}.detach();
  } catch (const std::system_error&) {
    return;  // No thread may be started, and the file has been closed here.
  }
}

void allow_more_descriptors() {
  rlimit limit{};
  if (::getrlimit(RLIMIT_NOFILE, &limit) != 0) return;
  limit.rlim_cur = limit.rlim_max;
  ::setrlimit(RLIMIT_NOFILE, &limit);
}

std::string last_error() {
  return std::generic_category().message(errno);
}

}  // namespace gcmeter::sources
