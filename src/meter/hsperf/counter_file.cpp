#include "meter/hsperf/counter_file.hpp"

#include <fcntl.h>
#include <pwd.h>
#include <sys/file.h>
#include <sys/mman.h>
#include <sys/stat.h>

#include <atomic>
#include <bit>
#include <csignal>
#include <cstring>
#include <filesystem>
#include <fstream>

#include "core/host_counters.hpp"
#include "core/parse.hpp"

namespace gcmeter::detail {
namespace {

namespace format = formats::hsperf;
using core::Descriptor;
using core::last_error;

/// The JDK's tools want a multiple of the page size, whichever that is.
constexpr std::size_t file_size = 65536;

std::string user_name() {
  std::string buffer(16384, '\0');
  passwd entry{};
  passwd* found = nullptr;
  ::getpwuid_r(::geteuid(), &entry, buffer.data(), buffer.size(), &found);
  return found ? found->pw_name : std::to_string(::geteuid());
}

/// JDK 8 holds no lock on its file.
bool maps_a_counter_file(const std::string& name) {
  std::ifstream maps{"/proc/self/maps"};
  for (std::string line; std::getline(maps, line);) {
    if (line.find("/hsperfdata_") != std::string::npos && line.ends_with('/' + name)) return true;
  }
  return false;
}

/// /tmp is open to all, so what is there may have been put there to make us overwrite something else.
bool is_ours_alone(const Descriptor& file, mode_t type) {
  struct stat info{};
  return ::fstat(file.get(), &info) == 0 && (info.st_mode & S_IFMT) == type && info.st_uid == ::geteuid() &&
         (info.st_mode & (S_IWGRP | S_IWOTH)) == 0 && (type == S_IFDIR || info.st_nlink == 1);
}

/// A host that is killed leaves its file. One that nobody has locked is of no living host.
void remove_stale_files(const Descriptor& folder, const std::string& folder_path) {
  std::error_code error;
  for (std::filesystem::directory_iterator entry{folder_path, error}, end; !error && entry != end;
       entry.increment(error)) {
    const std::string name = entry->path().filename();
    const auto pid = core::to_integer<int>(name);
    if (!pid || *pid <= 0 || ::kill(*pid, 0) == 0 || errno != ESRCH) continue;
    const Descriptor file{::openat(folder.get(), name.c_str(), O_RDONLY | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC)};
    std::string head(2048, '\0');
    if (file && ::read(file.get(), head.data(), head.size()) > 0 &&
        head.find(core::host_counters::runtime) != std::string::npos && ::flock(file.get(), LOCK_EX | LOCK_NB) == 0)
      ::unlinkat(folder.get(), name.c_str(), 0);
  }
}

template <class T>
void publish(T& field, T value) {
  std::atomic_ref<T>{field}.store(value, std::memory_order_release);
}

constexpr std::size_t aligned(std::size_t size) {
  return (size + 7) / 8 * 8;
}

}  // namespace

CounterFile::~CounterFile() {
  if (owner_ != ::getpid()) return;
  if (!path_.empty()) ::unlink(path_.c_str());
  if (memory_) ::munmap(memory_, file_size);
}

std::error_code CounterFile::create() {
  const auto busy = make_error_code(std::errc::device_or_resource_busy);
  const auto not_ours = make_error_code(std::errc::permission_denied);
  owner_ = ::getpid();
  const std::string name = std::to_string(owner_);
  if (maps_a_counter_file(name)) return busy;

  const std::string folder_path = "/tmp/hsperfdata_" + user_name();
  if (::mkdir(folder_path.c_str(), 0755) != 0 && errno != EEXIST) return last_error();
  const Descriptor folder{::open(folder_path.c_str(), O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC)};
  if (!folder) return last_error();
  if (!is_ours_alone(folder, S_IFDIR)) return not_ours;
  remove_stale_files(folder, folder_path);
  const Descriptor file{::openat(folder.get(), name.c_str(), O_RDWR | O_CREAT | O_NOFOLLOW | O_CLOEXEC, 0600)};
  if (!file) return last_error();
  if (!is_ours_alone(file, S_IFREG)) return not_ours;
  // The lock keeps starting JVMs from cleaning the file away. The mapping holds it after the descriptor is closed.
  if (::flock(file.get(), LOCK_EX | LOCK_NB) != 0) return errno == EWOULDBLOCK ? busy : last_error();

  path_ = folder_path + '/' + name;
  return map(file);
}

std::error_code CounterFile::map(const Descriptor& file) {
  if (::ftruncate(file.get(), 0) != 0) return last_error();
  // A store into a hole in the file would raise SIGBUS on a full disk.
  if (const auto error = write_at(file, 0, std::string(file_size, '\0'))) return error;
  void* memory = ::mmap(nullptr, file_size, PROT_READ | PROT_WRITE, MAP_SHARED, file.get(), 0);
  if (memory == MAP_FAILED) return last_error();
  ::madvise(memory, file_size, MADV_DONTFORK);
  memory_ = static_cast<char*>(memory);
  prologue() = {
      .magic = format::magic,
      .byte_order = std::endian::native == std::endian::little ? format::ByteOrder::little : format::ByteOrder::big,
      .major_version = format::major_version,
      .minor_version = 0,
      .accessible = 0,
      .used = sizeof(format::Prologue),
      .overflow = 0,
      .modified = 0,
      .first_entry = sizeof(format::Prologue),
      .entries = 0};
  return {};
}

format::Prologue& CounterFile::prologue() {
  return *reinterpret_cast<format::Prologue*>(memory_);
}

void CounterFile::open_to_readers() {
  publish<std::uint8_t>(prologue().accessible, 1);
}

void* CounterFile::append(std::string_view name, std::string_view value, Units units, Variability variability) {
  const bool is_text = units == Units::string;
  const std::size_t value_size = value.size() + (is_text ? 1 : 0);
  const std::size_t data_offset = aligned(sizeof(format::Entry) + name.size() + 1);
  const std::size_t length = aligned(data_offset + value_size);
  if (used_ + length > file_size) {
    prologue().overflow = static_cast<std::int32_t>(length);
    return nullptr;
  }
  const format::Entry header{.length = static_cast<std::int32_t>(length),
                             .name_offset = sizeof(format::Entry),
                             .vector_length = is_text ? static_cast<std::int32_t>(value_size) : 0,
                             .type = is_text ? format::Type::bytes : format::Type::int64,
                             .flags = 1,  // Supported, so that jstat shows it.
                             .units = units,
                             .variability = variability,
                             .data_offset = static_cast<std::int32_t>(data_offset)};
  char* entry = memory_ + std::exchange(used_, used_ + length);
  std::memcpy(entry, &header, sizeof header);
  name.copy(entry + sizeof header, name.size());
  value.copy(entry + data_offset, value.size());

  publish(prologue().used, static_cast<std::int32_t>(used_));
  publish(prologue().entries, ++entries_);
  publish<std::int64_t>(prologue().modified, entries_);
  return entry + data_offset;
}

void CounterFile::set(std::string_view name, std::int64_t value, Units units, Variability variability) {
  if (const auto known = numbers_.find(name); known != numbers_.end()) {
    publish(*known->second, value);
    return;
  }
  void* place = append(name, {reinterpret_cast<const char*>(&value), sizeof value}, units, variability);
  if (place) numbers_.emplace(name, static_cast<std::int64_t*>(place));
}

void CounterFile::set_constant(std::string_view name, std::string_view text) {
  append(name, text.substr(0, 1024), Units::string, Variability::constant);
}

}  // namespace gcmeter::detail
