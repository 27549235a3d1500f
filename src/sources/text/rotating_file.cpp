#include "sources/text/rotating_file.hpp"

#include <unistd.h>

#include <algorithm>
#include <utility>

#include "core/parse.hpp"
#include "sources/proc/process_root.hpp"
#include "sources/text/scan.hpp"

namespace gcmeter::sources {
namespace {

/// HotSpot rotates through at most this many files.
constexpr int largest_ring = 1000;
/// JDK 8 writes to gc.log.1.current, and then calls it gc.log.1. Later ones write to gc.log itself.
constexpr std::string_view current_suffix = ".current";

}  // namespace

RotatingFile::RotatingFile(Where where)
    : where_{std::move(where)},
      stem_{where_.name},
      newest_read_{std::chrono::floor<std::chrono::seconds>(where_.since.time_since_epoch())} {
  if (stem_.ends_with(current_suffix)) stem_.erase(stem_.rfind('.', stem_.size() - current_suffix.size() - 1));
  const auto named = member_named(where_.name);
  const bool is_in_folder = named && where_.current && named->info.st_ino == where_.current.status().st_ino &&
                            std::get<Time>(version_of(named->info)) >= newest_read_;
  // A file that was deleted, or is behind a link or older than the JVM, is read by itself.
  if (where_.current && !is_in_folder) {
    file_ = std::move(where_.current);
    name_ = where_.name;
    where_.folder = {};
  }
  where_.current = {};
}

RotatingFile::Version RotatingFile::version_of(const struct stat& info) {
  return {std::chrono::seconds{info.st_mtim.tv_sec} + Time{info.st_mtim.tv_nsec}, info.st_ino, info.st_size};
}

std::optional<RotatingFile::Member> RotatingFile::member_named(const std::string& name) const {
  std::string_view rest = name;
  if (!take(rest, stem_)) return std::nullopt;
  take_back(rest, current_suffix);
  Member member{name, take(rest, ".") ? core::to_integer<int>(rest) : std::nullopt, {}};
  if (name != stem_ && !member.index) return std::nullopt;
  const bool is_file = ::fstatat(where_.folder.descriptor(), name.c_str(), &member.info, AT_SYMLINK_NOFOLLOW) == 0 &&
                       S_ISREG(member.info.st_mode);
  return is_file && where_.owner.value_or(member.info.st_uid) == member.info.st_uid ? std::optional{member}
                                                                                    : std::nullopt;
}

bool RotatingFile::is_current() const {
  if (!where_.folder) return true;
  if (!file_ || (name_ != stem_ && !name_.ends_with(current_suffix))) return false;
  const auto member = member_named(name_);
  return member && member->info.st_ino == file_.status().st_ino;
}

std::optional<RotatingFile::Member> RotatingFile::oldest_unread() {
  // Looked at first, so that a rotation during the listing cannot make it stand for a later file.
  const std::optional<Member> current = member_named(stem_);
  const struct stat open = file_.status();
  std::vector<Member> members;
  if (current) members.push_back(*current);
  for (const std::string& name : where_.folder.entries()) {
    const auto member = name == stem_ ? std::nullopt : member_named(name);
    if (member && file_ && member->info.st_ino == open.st_ino) index_ = member->index;
    if (member) members.push_back(*member);
  }
  std::erase_if(members, [&](const Member& member) {
    const Version version = version_of(member.info);
    return (file_ && member.info.st_ino == open.st_ino) || member.info.st_size == 0 ||
           std::get<Time>(version) < std::max(newest_read_, std::get<Time>(version_of(open))) ||
           read_at_that_time_.contains(version);
  });
  if (members.empty()) return std::nullopt;
  return std::ranges::min(members, {}, [this](const Member& member) {
    const int steps_on =
        member.index ? (*member.index - index_.value_or(-1) - 1 + largest_ring) % largest_ring : largest_ring;
    return std::pair{std::get<Time>(version_of(member.info)), steps_on};
  });
}

/// False if there is nothing more to read now.
bool RotatingFile::go_to_next_file() {
  if (is_current()) return false;
  const std::optional<Member> next = oldest_unread();
  if (!next) return false;
  File opened = proc::open_below(where_.folder, next->name);
  // The JVM has rotated it since, or wrote more to the last one first.
  if (opened && opened.status().st_ino != next->info.st_ino) return true;
  const struct stat last = file_.status();
  if (!opened || last.st_size > offset_) return last.st_size > offset_;

  if (file_) {
    const Time time = std::get<Time>(version_of(last));
    if (time > std::exchange(newest_read_, time)) read_at_that_time_.clear();
    read_at_that_time_.insert(version_of(last));
    const std::string rotated = stem_ + '.' + std::to_string(index_.value_or(0));
    if (const auto same = where_.owner ? member_named(rotated) : std::nullopt; same && same->info.st_ino == last.st_ino)
      ::unlinkat(where_.folder.descriptor(), rotated.c_str(), 0);
  }
  file_ = std::move(opened);
  name_ = next->name;
  offset_ = 0;
  return true;
}

std::string RotatingFile::read_more(std::size_t most) {
  const off_t size = file_.status().st_size;
  if (size < offset_) {
    was_truncated_ = true;
    offset_ = 0;
  }
  std::string bytes(std::min(most, static_cast<std::size_t>(size - offset_)), '\0');
  if (!bytes.empty())
    bytes.resize(static_cast<std::size_t>(
        std::max<ssize_t>(::pread(file_.descriptor(), bytes.data(), bytes.size(), offset_), 0)));
  offset_ += std::ssize(bytes);
  return bytes;
}

std::string RotatingFile::read(std::size_t most) {
  // A file that cannot be read must not hold the caller for ever.
  constexpr int most_tries = 4;
  std::string bytes = read_more(most);
  for (int tries = 0; bytes.empty() && tries < most_tries && go_to_next_file(); ++tries) bytes = read_more(most);
  return bytes;
}

}  // namespace gcmeter::sources
