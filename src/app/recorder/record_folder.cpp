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

/// gcmeter-20260131T031200Z-4711-1.jfr
bool is_own_name(std::string_view name) {
  constexpr std::string_view prefix = "gcmeter-";
  constexpr std::string_view suffix = ".jfr";
  if (!name.starts_with(prefix) || !name.ends_with(suffix)) return false;
  std::string marks{name.substr(prefix.size(), name.size() - prefix.size() - suffix.size())};
  std::erase_if(marks, [](char c) { return c >= '0' && c <= '9'; });
  return marks == "TZ--";
}

}  // namespace

Result<std::unique_ptr<RecordFolder>> RecordFolder::open(const std::string& path, Limits limits, Report report) {
  auto folder = std::make_unique<RecordFolder>();
  std::error_code error;
  if (std::filesystem::create_directories(path, error)) ::chmod(path.c_str(), S_IRWXU);
  folder->lock_ = sources::File::open(path, O_RDONLY | O_DIRECTORY);
  if (!folder->lock_ && error) return failure("{}: {}", path, error.message());
  if (!folder->lock_ || ::faccessat(AT_FDCWD, path.c_str(), W_OK, AT_EACCESS) != 0)
    return failure("{}: {}", path, sources::last_error());
  if (::flock(folder->lock_.descriptor(), LOCK_EX | LOCK_NB) != 0)
    return failure("{}: {}", path, errno == EWOULDBLOCK ? "another gcmeter is recording there" : sources::last_error());
  folder->path_ = path + '/';
  folder->limits_ = limits;
  folder->report_ = std::move(report);
  folder->take_over_files();
  return folder;
}

void RecordFolder::take_over_files() {
  constexpr std::string_view draft = ".draft";
  for (const std::string& name : lock_.entries()) {
    const std::string path = path_ + name;
    if (name.starts_with('.') && name.ends_with(draft) && is_own_name(name.substr(1, name.size() - 1 - draft.size())))
      ::unlink(path.c_str());
    struct stat info{};
    if (!is_own_name(name) || ::lstat(path.c_str(), &info) != 0 || !S_ISREG(info.st_mode)) continue;
    std::array<char, 1024> head;
    if (!sources::polled::fits(sources::File::open(path).read_start(head).value_or(""))) continue;
    finished_.push_back({path, info.st_size, std::chrono::system_clock::from_time_t(info.st_mtime + 1)});
    finished_bytes_ += info.st_size;
  }
  std::ranges::sort(finished_, {}, [](const Finished& file) { return std::tie(file.end, file.path); });
  while (finished_bytes_ > limits_.max_bytes) remove_oldest();
}

std::int64_t RecordFolder::file_size() const {
  return std::clamp<std::int64_t>(limits_.max_bytes / 256, 32 << 10, 4 << 20);
}

std::chrono::nanoseconds RecordFolder::file_age() const {
  return std::clamp<std::chrono::nanoseconds>(limits_.keep / 16, std::chrono::seconds{1}, std::chrono::hours{12});
}

void RecordFolder::remove_oldest() {
  ::unlink(finished_.front().path.c_str());
  finished_bytes_ -= finished_.front().size;
  finished_.pop_front();
}

void RecordFolder::remove_old_files() {
  while (!finished_.empty() && finished_.front().end + limits_.keep < std::chrono::system_clock::now()) remove_oldest();
}

Result<std::string> RecordFolder::reserve(int pid, std::chrono::system_clock::time_point start) {
  // Finishing a file makes a copy of it for a moment.
  const std::int64_t needed = (open_files_ + 2) * file_size();
  if (needed > limits_.max_bytes || open_files_ >= most_files)
    return failure("--max-size is too small for this many JVMs");
  while (finished_bytes_ + needed > limits_.max_bytes || std::ssize(finished_) + open_files_ >= most_files)
    remove_oldest();
  ++open_files_;
  while (true) {
    std::string path = fmt::format("{}gcmeter-{:%Y%m%dT%H%M%S}Z-{}-{}.jfr", path_,
                                   fmt::gmtime(std::chrono::system_clock::to_time_t(start)), pid, ++files_made_);
    if (struct stat info{}; ::lstat(path.c_str(), &info) != 0) return path;
  }
}

void RecordFolder::release(const std::string& path, std::int64_t size) {
  --open_files_;
  if (size == 0) return;
  finished_.push_back({path, size, std::chrono::system_clock::now()});
  finished_bytes_ += size;
}

void RecordFolder::report_failure(const std::string& reason) {
  const auto now = std::chrono::steady_clock::now();
  if (now < next_report_) return;
  next_report_ = now + std::chrono::minutes{10};
  report_(fmt::format("cannot write to {}: {}. It keeps trying", path_, reason));
}

}  // namespace gcmeter::app
