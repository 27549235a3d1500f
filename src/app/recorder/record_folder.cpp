#include "app/recorder/record_folder.hpp"

#include <fmt/chrono.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <filesystem>

#include "sources/polled/file_reader.hpp"

namespace gcmeter::app {
namespace {

/// `report` takes no more runs than this, with some room for other files.
constexpr std::int64_t most_files = 4000;

bool is_at(const sources::File& file, const std::string& path) {
  struct stat own{};
  struct stat named{};
  return ::fstat(file.descriptor(), &own) == 0 && ::stat(path.c_str(), &named) == 0 && own.st_dev == named.st_dev &&
         own.st_ino == named.st_ino;
}

}  // namespace

Result<std::unique_ptr<RecordFolder>> RecordFolder::open(const std::string& path, Limits limits, Report report) {
  auto folder = std::make_unique<RecordFolder>();
  folder->path_ = path + '/';
  folder->limits_ = limits;
  folder->report_ = std::move(report);
  if (const auto locked = folder->make_and_lock(); !locked) return failure("{}: {}", path, locked.error());
  return folder;
}

Result<void> RecordFolder::make_and_lock() {
  lock_ = {};
  std::error_code error;
  if (std::filesystem::create_directories(path_, error)) ::chmod(path_.c_str(), S_IRWXU);
  sources::File folder = sources::File::open(path_, O_RDONLY | O_DIRECTORY);
  if (!folder && error) return tl::unexpected{error.message()};
  if (!folder || ::faccessat(AT_FDCWD, path_.c_str(), W_OK, AT_EACCESS) != 0)
    return tl::unexpected{sources::last_error()};
  if (::flock(folder.descriptor(), LOCK_EX | LOCK_NB) != 0)
    return failure("{}", errno == EWOULDBLOCK ? "another gcmeter is recording there" : sources::last_error());
  lock_ = std::move(folder);
  take_over_files();
  return {};
}

void RecordFolder::take_over_files() {
  using sources::polled::is_recorders_name;
  constexpr std::string_view draft = ".draft";
  constexpr std::int64_t block_bytes = 512;
  for (const Finished& file : std::exchange(finished_, {})) bytes_ -= file.size;
  for (const std::string& name : lock_.entries()) {
    const std::string path = path_ + name;
    if (name.starts_with('.') && name.ends_with(draft) &&
        is_recorders_name(name.substr(1, name.size() - 1 - draft.size())))
      ::unlink(path.c_str());
    struct stat info{};
    if (!is_recorders_name(name) || ::lstat(path.c_str(), &info) != 0 || !S_ISREG(info.st_mode)) continue;
    std::array<char, 1024> head;
    if (!sources::polled::fits(sources::File::open(path).read_start(head).value_or(""))) continue;
    finished_.push_back(
        {path, info.st_blocks * block_bytes, std::chrono::system_clock::from_time_t(info.st_mtime + 1)});
    bytes_ += finished_.back().size;
  }
  std::ranges::sort(finished_, {}, [](const Finished& file) { return std::tie(file.end, file.path); });
  while (bytes_ > limits_.max_bytes && !finished_.empty()) remove_oldest();
}

std::int64_t RecordFolder::file_size() const {
  return std::clamp<std::int64_t>(limits_.max_bytes / 256, 32 << 10, 4 << 20);
}

std::chrono::nanoseconds RecordFolder::file_age() const {
  return std::clamp<std::chrono::nanoseconds>(limits_.keep / 16, std::chrono::seconds{1}, std::chrono::hours{12});
}

void RecordFolder::remove_oldest() {
  ::unlink(finished_.front().path.c_str());
  bytes_ -= finished_.front().size;
  finished_.pop_front();
}

void RecordFolder::maintain() {
  if (!is_at(lock_, path_)) {
    if (const auto locked = make_and_lock(); !locked) return report_failure(locked.error());
    report_(fmt::format("{} was removed or replaced. Recording goes on in a new folder of that name", path_));
  }
  while (!finished_.empty() && finished_.front().end + limits_.keep < std::chrono::system_clock::now()) remove_oldest();
}

Result<void> RecordFolder::make_room(std::int64_t bytes) {
  // Finishing a file makes a copy of it for a moment.
  const auto is_short = [&] { return bytes_ + bytes + file_size() > limits_.max_bytes; };
  while (is_short() && !finished_.empty()) remove_oldest();
  if (is_short()) return failure("--max-size is too small for this many JVMs");
  bytes_ += bytes;
  return {};
}

Result<std::string> RecordFolder::reserve(int pid, std::chrono::system_clock::time_point start) {
  if (!lock_) return failure("the folder is gone, or another gcmeter is recording there");
  if (open_files_ >= most_files) return failure("there are more than {} JVMs", most_files);
  while (std::ssize(finished_) + open_files_ >= most_files) remove_oldest();
  ++open_files_;
  while (true) {
    std::string path = fmt::format("{}gcmeter-{:%Y%m%dT%H%M%S}Z-{}-{}.jfr", path_,
                                   fmt::gmtime(std::chrono::system_clock::to_time_t(start)), pid, ++files_made_);
    if (struct stat info{}; ::lstat(path.c_str(), &info) != 0) return path;
  }
}

void RecordFolder::release(const std::string& path, std::int64_t bytes) {
  --open_files_;
  if (::access(path.c_str(), F_OK) == 0) {
    finished_.push_back({path, bytes, std::chrono::system_clock::now()});
  } else {
    bytes_ -= bytes;
  }
}

void RecordFolder::report_failure(const std::string& reason) {
  const auto now = failed_at_.emplace(std::chrono::steady_clock::now());
  if (now < next_report_) return;
  next_report_ = now + std::chrono::minutes{10};
  report_(fmt::format("cannot write to {}: {}. It keeps trying", path_, reason));
}

}  // namespace gcmeter::app
