#include "meter/jfr/chunk_file.hpp"

#include <fcntl.h>
#include <sys/file.h>

#include <algorithm>
#include <chrono>

#include "meter/jfr/encoder.hpp"
#include "meter/jfr/metadata.hpp"

namespace gcmeter::detail::jfr {
namespace {

namespace format = formats::jfr;

std::string big_endian(std::uint64_t value, std::size_t width = 8) {
  std::string bytes;
  while (width-- > 0) bytes += static_cast<char>(value >> (8 * width));
  return bytes;
}

std::string padding(std::uint64_t size) {
  std::string bytes;
  put(bytes, Padded{size, ChunkFile::padding_size - 1});
  put(bytes, static_cast<std::uint64_t>(Type::padding));
  return bytes;
}

}  // namespace

ChunkFile::ChunkFile(const std::string& path)
    : file_{::open(path.c_str(), O_WRONLY | O_CREAT | O_CLOEXEC | O_NOCTTY | O_NONBLOCK, 0666)},
      open_error_{file_ ? std::error_code{} : last_error()} {}

std::error_code ChunkFile::begin(std::string_view events) {
  if (open_error_) return open_error_;
  // Two writers would ruin it.
  if (::flock(file_.get(), LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK) {
    return make_error_code(std::errc::device_or_resource_busy);
  }
  // A device cannot be truncated, and a write to it gives the better error.
  if (::ftruncate(file_.get(), 0) != 0 && errno != EINVAL) return last_error();

  const std::string metadata = metadata_event();
  std::string checkpoint;
  // Its start, duration, distance to the one before, kind and number of pools.
  put_event(checkpoint, format::checkpoint_type, 0, 0, 0, 0, 0);
  const std::uint64_t used = format::header::size + metadata.size() + checkpoint.size() + events.size();
  const auto now = std::chrono::nanoseconds{std::chrono::system_clock::now().time_since_epoch()};

  std::string header(format::header::size, '\0');
  const auto set = [&](std::size_t offset, const std::string& field) { field.copy(&header[offset], field.size()); };
  set(0, std::string{format::magic});
  set(format::header::major_version, big_endian(format::major_version, 2));
  set(format::header::chunk_size, big_endian(used + padding_size));
  set(format::header::metadata, big_endian(format::header::size));
  set(format::header::last_checkpoint, big_endian(format::header::size + metadata.size()));
  set(format::header::start_epoch_ns, big_endian(static_cast<std::uint64_t>(now.count())));
  set(format::header::ticks_per_second, big_endian(1'000'000'000));
  set(format::header::flags, big_endian(format::flag_compressed_integers, 1));
  const auto error = write_at(file_, 0, header + metadata + checkpoint + std::string{events} + padding(padding_size));
  if (!error) {
    used_ = used;
    size_ = used + padding_size;
  }
  return error;
}

std::error_code ChunkFile::set_size_in_header(std::uint64_t size) {
  return write_at(file_, format::header::chunk_size, big_endian(size));
}

std::error_code ChunkFile::grow(std::uint64_t size) {
  // The new part is padding of its own, until the header covers it and the two can be merged.
  const std::string more = padding(size - size_);
  if (::ftruncate(file_.get(), static_cast<off_t>(size)) != 0) return last_error();
  std::error_code error = write_at(file_, size_, more);
  if (!error) error = set_size_in_header(size);
  if (error) return ::ftruncate(file_.get(), static_cast<off_t>(size_)) == 0 ? error : last_error();
  size_ = size;
  return write_at(file_, used_, padding(size_ - used_));
}

std::error_code ChunkFile::append(std::string_view events, std::uint64_t size_limit) {
  if (events.empty()) return {};
  const std::uint64_t needed = used_ + events.size() + padding_size;
  if (needed > size_) {
    const std::uint64_t size = std::min({needed + (needed / 2) + 65536, size_limit, file_size_limit()});
    if (size < std::max(needed, size_ + padding_size)) return make_error_code(std::errc::file_too_large);
    if (const auto error = grow(size)) return error;
  }
  const std::string bytes = std::string{events} + padding(size_ - used_ - events.size());
  if (const auto error = write_at(file_, used_ + padding_size, std::string_view{bytes}.substr(padding_size)))
    return error;
  if (const auto error = write_at(file_, used_, std::string_view{bytes}.substr(0, padding_size))) return error;
  used_ += events.size();
  return {};
}

std::error_code ChunkFile::set_duration(std::int64_t ns) {
  return write_at(file_, format::header::duration_ns, big_endian(static_cast<std::uint64_t>(ns)));
}

std::error_code ChunkFile::close() {
  std::error_code error;
  if (used_ > 0) error = set_size_in_header(used_);
  if (used_ > 0 && !error && ::ftruncate(file_.get(), static_cast<off_t>(used_)) != 0) error = last_error();
  // A forked child shares the lock, and would keep it.
  ::flock(file_.get(), LOCK_UN);
  file_.close();
  return error;
}

}  // namespace gcmeter::detail::jfr
