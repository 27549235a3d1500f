#include "jfr_writer/chunk_file.hpp"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/sendfile.h>
#include <sys/stat.h>

#include <algorithm>
#include <cstdio>

#include "jfr_writer/encoder.hpp"

namespace gcmeter::jfr_writer {
namespace {

namespace layout = formats::jfr;

/// It is not described, so readers skip it.
constexpr std::uint64_t padding_type = 19;

std::string big_endian(std::uint64_t value, std::size_t width = 8) {
  std::string bytes;
  while (width-- > 0) bytes += static_cast<char>(value >> (8 * width));
  return bytes;
}

std::string padding(std::uint64_t size) {
  std::string bytes;
  put(bytes, Padded{size, 5});
  put(bytes, padding_type);
  return bytes;
}

}  // namespace

std::error_code ChunkFile::open_draft() {
  ::unlink(draft_.c_str());
  file_ = core::Descriptor{::open(draft_.c_str(), O_RDWR | O_CREAT | O_EXCL | O_CLOEXEC, mode_.value_or(0666))};
  if (!file_) return core::last_error();
  if (mode_) ::fchmod(file_.get(), *mode_);
  ::flock(file_.get(), LOCK_EX | LOCK_NB);
  return {};
}

std::error_code ChunkFile::abandon_draft(std::error_code error) const {
  if (error) ::unlink(draft_.c_str());
  return error;
}

std::error_code ChunkFile::create(const std::string& path, const Start& start, std::uint64_t size,
                                  std::optional<mode_t> mode) {
  const std::size_t name = path.rfind('/') + 1;
  path_ = path;
  draft_ = path.substr(0, name) + '.' + path.substr(name) + ".draft";
  mode_ = mode;
  start_ticks_ = start.ticks;

  std::string checkpoint;
  // Its start, duration, distance to the one before, kind and number of pools.
  put_event(checkpoint, layout::checkpoint_type, start.ticks, 0, 0, 0, 0);
  const std::uint64_t used = layout::header::size + start.metadata.size() + checkpoint.size() + start.events.size();
  size = std::min(size, core::file_size_limit());
  if (size < used + padding_size) return make_error_code(std::errc::file_too_large);

  std::string bytes(layout::header::size, '\0');
  const auto set = [&](std::size_t offset, const std::string& field) { field.copy(&bytes[offset], field.size()); };
  set(0, std::string{layout::magic});
  set(layout::header::major_version, big_endian(layout::major_version, 2));
  set(layout::header::chunk_size, big_endian(size));
  set(layout::header::metadata, big_endian(layout::header::size));
  set(layout::header::last_checkpoint, big_endian(layout::header::size + start.metadata.size()));
  set(layout::header::start_epoch_ns, big_endian(static_cast<std::uint64_t>(start.origin_epoch_ns + start.ticks)));
  set(layout::header::start_ticks, big_endian(static_cast<std::uint64_t>(start.ticks)));
  set(layout::header::ticks_per_second, big_endian(1'000'000'000));
  set(layout::header::flags, big_endian(layout::flag_compressed_integers, 1));
  bytes.append(start.metadata).append(checkpoint).append(start.events).append(padding(size - used));

  std::error_code error = open_draft();
  if (!error && ::ftruncate(file_.get(), static_cast<off_t>(size)) != 0) error = core::last_error();
  if (!error) error = write_at(file_, 0, bytes);
  used_ = error ? 0 : used;
  size_ = size;
  return abandon_draft(error);
}

std::error_code ChunkFile::publish() {
  return abandon_draft(::rename(draft_.c_str(), path_.c_str()) == 0 ? std::error_code{} : core::last_error());
}

std::error_code ChunkFile::append(std::string_view events) {
  if (events.empty()) return {};
  const std::string bytes = std::string{events} + padding(size_ - used_ - events.size());
  if (const auto error = write_at(file_, used_ + padding_size, std::string_view{bytes}.substr(padding_size)))
    return error;
  if (const auto error = write_at(file_, used_, std::string_view{bytes}.substr(0, padding_size))) return error;
  used_ += events.size();
  return {};
}

std::error_code ChunkFile::set_end(std::int64_t ticks) {
  return write_at(file_, layout::header::duration_ns, big_endian(static_cast<std::uint64_t>(ticks - start_ticks_)));
}

std::error_code ChunkFile::trim() {
  if (used_ == 0 || used_ == size_) return {};
  if (used_ > core::file_size_limit()) return make_error_code(std::errc::file_too_large);
  core::Descriptor padded = std::move(file_);
  std::error_code error = open_draft();
  for (off_t copied = 0; !error && std::cmp_less(copied, used_);) {
    const ssize_t count = ::sendfile(file_.get(), padded.get(), &copied, used_ - static_cast<std::uint64_t>(copied));
    if (count == 0) error = make_error_code(std::errc::io_error);
    if (count < 0 && errno != EINTR) error = core::last_error();
  }
  if (!error) error = write_at(file_, layout::header::chunk_size, big_endian(used_));
  if (!error) error = publish();
  if (error) file_ = std::move(padded);
  if (!error) size_ = used_;
  return abandon_draft(error);
}

void ChunkFile::unlock() {
  if (file_) ::flock(file_.get(), LOCK_UN);
}

}  // namespace gcmeter::jfr_writer
