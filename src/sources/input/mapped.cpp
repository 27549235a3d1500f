#include "sources/input/mapped.hpp"

#include <sys/mman.h>
#include <sys/statvfs.h>

#include "core/text.hpp"
#include "model/result.hpp"
#include "sources/input/spool.hpp"

namespace gcmeter::sources::input {
namespace {

File unpacked_copy(const Input& input) {
  // A heap dump is seldom less than this many times its packed size.
  constexpr std::int64_t least_growth = 3;
  File copy = temporary_file();
  struct statvfs disk{};
  ::fstatvfs(copy.descriptor(), &disk);
  const auto room = static_cast<std::int64_t>(disk.f_bavail * disk.f_frsize);
  if (const std::int64_t needed = least_growth * File::open(input.name).status().st_size; copy && needed > room) {
    throw InputError{"unpacking it needs {} or more of temporary space, and {} are free; TMPDIR says where",
                     core::size_text(needed), core::size_text(room)};
  }
  const auto stream = input.open();
  for (std::string_view bytes = stream->take(); !bytes.empty(); bytes = stream->take()) write_temporary(copy, bytes);
  return copy;
}

}  // namespace

Mapped::Mapped(const Input& input) {
  const File file = input.plain_path.empty() ? unpacked_copy(input) : File::open(input.plain_path);
  const auto size = static_cast<std::size_t>(file.status().st_size);
  if (size == 0) throw InputError{"it is empty, or cannot be opened"};
  const void* start = ::mmap(nullptr, size, PROT_READ, MAP_PRIVATE, file.descriptor(), 0);
  if (start == MAP_FAILED) throw InputError{"it cannot be mapped: {}", last_error()};
  bytes_ = {static_cast<const char*>(start), size};
}

Mapped::~Mapped() {
  ::munmap(const_cast<char*>(bytes_.begin()), bytes_.size());
}

}  // namespace gcmeter::sources::input
