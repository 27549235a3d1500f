#include "sources/proc/process_root.hpp"

#include <cerrno>

#include "core/parse.hpp"

namespace gcmeter::sources::proc {
namespace {

/// Turns an O_PATH handle, which opens nothing, into a readable file.
File reopen_regular(const File& handle) {
  if (!handle) return {};
  if (!S_ISREG(handle.status().st_mode)) {
    errno = EINVAL;
    return {};
  }
  // O_NONBLOCK keeps a lease on the file from holding us up.
  return File::open(fmt::format("/proc/self/fd/{}", handle.descriptor()), O_RDONLY | O_NONBLOCK);
}

/// The path of a mapping starts at our root where that is above the process's, as after chroot.
std::string_view below_root(const Process& process, std::string_view path) {
  const std::string root = process.directory().link_target("root") + '/';
  return path.starts_with(root) ? path.substr(root.size() - 1) : path;
}

}  // namespace

File locate_below(const File& root, std::string_view absolute_path) {
  File place = root.open_inside(".", O_PATH);
  while (place && !absolute_path.empty()) {
    place = place.open_inside(std::string{core::take_word(absolute_path, "/")}, O_PATH | O_NOFOLLOW);
  }
  return place;
}

File open_below(const File& root, std::string_view absolute_path) {
  return reopen_regular(locate_below(root, absolute_path));
}

File open_in_root(const Process& process, std::string_view absolute_path) {
  return open_below(process.directory().open_inside("root", O_PATH), absolute_path);
}

std::optional<std::map<std::string, std::shared_ptr<const File>>> files_written(const Process& process) {
  constexpr std::size_t most = 200;
  const File folder = process.directory().open_inside("fd", O_DIRECTORY);
  if (!folder) return std::nullopt;
  std::map<std::string, std::shared_ptr<const File>> files;
  // A JVM opens its log before the application opens anything.
  for (int number = 1; number < 4096 && files.size() < most; ++number) {
    const std::string link = std::to_string(number);
    struct stat mode{};
    if (::fstatat(folder.descriptor(), link.c_str(), &mode, AT_SYMLINK_NOFOLLOW) != 0 || (mode.st_mode & S_IWUSR) == 0)
      continue;
    File file = reopen_regular(folder.open_inside(link, O_PATH));
    const std::string path = folder.link_target(link);
    if (file && !path.empty())
      files.try_emplace(std::string{below_root(process, path)}, std::make_shared<const File>(std::move(file)));
  }
  return files;
}

File open_mapped(const Process& process, const Mapping& mapping) {
  if (!mapping.deleted) {
    File file = open_in_root(process, below_root(process, mapping.path));
    // Devices are not compared: on overlayfs and btrfs `maps` and `stat` disagree about them.
    if (file && file.status().st_ino == mapping.inode) return file;
  }
  const std::string link = fmt::format("map_files/{:x}-{:x}", mapping.begin, mapping.end);
  return reopen_regular(process.directory().open_inside(link, O_PATH));
}

// ada:x:1000:1000:Ada:/home/ada:/bin/bash
bool lacks_passwd_entry(const Process& process, unsigned uid) {
  constexpr std::size_t limit = std::size_t{1} << 20U;
  const auto passwd = open_in_root(process, "/etc/passwd").read_rest(limit);
  if (!passwd) return errno == ENOENT && process.directory().open_inside("root", O_PATH);
  std::string_view rest = *passwd;
  for (auto line = core::take_word(rest, "\n"); !line.empty(); line = core::take_word(rest, "\n")) {
    line.remove_prefix(line.find(':', line.find(':') + 1) + 1);
    if (core::to_integer<unsigned>(core::take_word(line, ":")) == uid) return false;
  }
  return passwd->size() < limit;
}

}  // namespace gcmeter::sources::proc
