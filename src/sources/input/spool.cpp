#include "sources/input/spool.hpp"

#include <sys/resource.h>
#include <unistd.h>

#include <cstdlib>
#include <filesystem>

#include "model/result.hpp"

namespace gcmeter::sources::input {
namespace {

constexpr std::size_t most_in_memory = std::size_t{8} << 20U;

std::string temporary_folder() {
  std::error_code unusable;
  return std::filesystem::temp_directory_path(unusable);
}

}  // namespace

File temporary_file() {
  const std::string folder = temporary_folder();
  if (folder.empty()) throw InputError{"a temporary file is needed, and TMPDIR names no folder"};
  std::string path = folder + "/gcmeter-XXXXXX";
  File file{::mkostemp(path.data(), O_CLOEXEC)};
  if (file) ::unlink(path.c_str());
  return file;
}

void write_temporary(const File& file, std::string_view bytes) {
  while (!bytes.empty()) {
    const ssize_t written = file ? ::write(file.descriptor(), bytes.data(), bytes.size()) : -1;
    if (written < 0) throw InputError{"cannot write a temporary file: {}; TMPDIR says where", last_error()};
    bytes.remove_prefix(static_cast<std::size_t>(written));
  }
}

bool Spool::has_room_for(std::size_t more) const {
  if (size_ + more <= most_in_memory) return true;
  std::error_code unusable;
  const auto space = std::filesystem::space(temporary_folder(), unusable);
  rlimit file_size{};
  ::getrlimit(RLIMIT_FSIZE, &file_size);
  return !unusable && space.available > size_ + (2 * more) && file_size.rlim_cur > size_ + more;
}

void Spool::append(std::string_view bytes) {
  if (!rest_ && size_ + bytes.size() <= most_in_memory) {
    first_.reserve(most_in_memory);
    size_ = first_.append(bytes).size();
    return;
  }
  if (!rest_) rest_ = temporary_file();
  write_temporary(rest_, bytes);
  size_ += bytes.size();
}

void Spool::release(std::uint64_t offset, std::uint64_t size) const {
  if (offset < first_.size()) return;
  ::fallocate(rest_.descriptor(), FALLOC_FL_PUNCH_HOLE | FALLOC_FL_KEEP_SIZE,
              static_cast<off_t>(offset - first_.size()), static_cast<off_t>(size));
}

std::size_t Spool::read(std::uint64_t offset, std::span<char> buffer) const {
  if (offset >= size_) return 0;
  if (offset < first_.size()) return first_.copy(buffer.data(), buffer.size(), offset);
  const ssize_t got =
      ::pread(rest_.descriptor(), buffer.data(), buffer.size(), static_cast<off_t>(offset - first_.size()));
  if (got < 0) throw InputError{"cannot read a temporary file: {}", last_error()};
  return static_cast<std::size_t>(got);
}

Stream Spool::stream_of(std::shared_ptr<const Spool> spool, std::uint64_t offset, std::uint64_t size) {
  return Stream{[spool = std::move(spool), offset, end = offset + size](std::span<char> buffer) mutable {
    const std::size_t got = spool->read(offset, buffer.first(std::min<std::uint64_t>(buffer.size(), end - offset)));
    offset += got;
    return got;
  }};
}

}  // namespace gcmeter::sources::input
