#include "sources/input/archives.hpp"

#include <archive.h>
#include <archive_entry.h>

#include <algorithm>
#include <exception>

#include "model/result.hpp"

namespace gcmeter::sources::input {
namespace {

using namespace std::string_view_literals;

/// No format packs even an empty file into less.
constexpr std::uint64_t shortest_packed = 13;

/// libarchive, reading from a stream.
class Unpacker {
 public:
  Unpacker(Stream source, const std::function<void(archive*)>& set_up)
      : source_{std::move(source)}, is_outermost_{!source_.packed} {
    if (is_outermost_) source_.packed = std::make_shared<std::uint64_t>();
    set_up(archive_.get());
    failed_ = !succeeded(archive_read_open(archive_.get(), this, nullptr, supply, nullptr));
  }

  const Stream& source() const { return source_; }

  archive_entry* next_entry() {
    archive_entry* entry = nullptr;
    const int status = failed_ ? ARCHIVE_EOF : archive_read_next_header(archive_.get(), &entry);
    return succeeded(status) && status != ARCHIVE_EOF ? entry : nullptr;
  }

  std::size_t read(std::span<char> buffer) {
    const auto size = failed_ ? 0 : archive_read_data(archive_.get(), buffer.data(), buffer.size());
    if (size < 0) {
      succeeded(ARCHIVE_FATAL);
      return 0;
    }
    check_limits({buffer.data(), static_cast<std::size_t>(size)});
    return static_cast<std::size_t>(size);
  }

 private:
  void check_limits(std::string_view bytes) {
    unpacked_ += bytes.size();
    if (unpacked_ > most_unpacked_bytes)
      throw InputError{"unpacks to more than {} GiB, the limit", most_unpacked_bytes >> 30U};
    if (unpacked_ / highest_ratio <= *source_.packed) return;
    (bytes.starts_with('\0') && bytes.substr(1) == bytes.substr(0, bytes.size() - 1) ? zeros_ : text_) += bytes.size();
    lines_ += static_cast<std::uint64_t>(std::ranges::count(bytes, '\n'));
    if (zeros_ > zeros_at_any_ratio || text_ > bytes_at_any_ratio || lines_ > lines_at_any_ratio) {
      throw InputError{"unpacks to more than {} times its size, the limit past {} MiB or {} lines", highest_ratio,
                       bytes_at_any_ratio >> 20U, lines_at_any_ratio};
    }
  }

  /// An exception must not pass through libarchive.
  static la_ssize_t supply(archive* /*archive*/, void* context, const void** bytes) {
    Unpacker& self = *static_cast<Unpacker*>(context);
    try {
      const std::string_view next = self.source_.take();
      *bytes = next.data();  // NOLINT(bugprone-suspicious-stringview-data-usage): its size is returned.
      if (self.is_outermost_) *self.source_.packed += next.size();
      return static_cast<la_ssize_t>(next.size());
    } catch (...) {
      self.thrown_ = std::current_exception();
      return ARCHIVE_FATAL;
    }
  }

  bool succeeded(int status) {
    if (thrown_) std::rethrow_exception(thrown_);
    if (status >= ARCHIVE_WARN) return true;
    const char* why = archive_error_string(archive_.get());
    if (!*source_.damage) *source_.damage = why ? why : "its compressed data is cut or damaged";
    failed_ = true;
    return false;
  }

  Stream source_;
  std::unique_ptr<archive, decltype(&archive_read_free)> archive_{archive_read_new(), archive_read_free};
  std::exception_ptr thrown_;
  bool is_outermost_;
  std::uint64_t unpacked_ = 0;
  // What was unpacked while the ratio was above `highest_ratio`.
  std::uint64_t zeros_ = 0;
  std::uint64_t text_ = 0;
  std::uint64_t lines_ = 0;
  bool failed_ = false;
};

int filter_for(std::string_view head) {
  if (head.starts_with("\x1f\x8b")) return ARCHIVE_FILTER_GZIP;
  if (head.starts_with("\x28\xb5\x2f\xfd") || head.starts_with("\x50\x2a\x4d\x18")) return ARCHIVE_FILTER_ZSTD;
  if (head.starts_with("\xfd\x37zXZ\0"sv)) return ARCHIVE_FILTER_XZ;
  if (head.starts_with("BZh") && head.substr(std::min<std::size_t>(4, head.size())).starts_with("1AY&SY")) {
    return ARCHIVE_FILTER_BZIP2;
  }
  return ARCHIVE_FILTER_NONE;
}

}  // namespace

Stream decompressed(Stream stream) {
  for (int depth = 0;; ++depth) {
    const int filter = filter_for(stream.peek(10));
    if (filter == ARCHIVE_FILTER_NONE) return stream;
    if (depth == deepest_nesting) throw InputError{"compressed more than {} times over, the limit", deepest_nesting};
    // Left to choose its filters, libarchive would undo any number of layers, or none where a header is cut.
    const auto unpacker = std::make_shared<Unpacker>(std::move(stream), [filter](archive* reader) {
      archive_read_append_filter(reader, filter);
      archive_read_support_format_raw(reader);
      archive_read_support_format_empty(reader);
    });
    const bool has_data = unpacker->next_entry() != nullptr;
    stream = Stream{[unpacker, has_data](std::span<char> buffer) { return has_data ? unpacker->read(buffer) : 0; }};
    stream.damage = unpacker->source().damage;
    stream.packed = unpacker->source().packed;
    if (!has_data && !*stream.damage && *stream.packed < shortest_packed) *stream.damage = "it ends in its header";
  }
}

bool is_archive(Stream& stream) {
  constexpr std::size_t tar_magic_at = 257;
  const std::string_view head = stream.peek(512);
  return head.starts_with("PK\x03\x04") ||
         (head.size() >= 512 &&
          (head.substr(tar_magic_at).starts_with("ustar\0"sv) || head.substr(tar_magic_at).starts_with("ustar  \0"sv)));
}

void for_each_member(Stream archive, const std::function<void(const std::string&, Stream&)>& visit) {
  Unpacker unpacker{std::move(archive), [](struct archive* reader) {
                      archive_read_support_format_tar(reader);
                      archive_read_support_format_zip_streamable(reader);
                    }};
  while (archive_entry* entry = unpacker.next_entry()) {
    if (archive_entry_filetype(entry) != AE_IFREG) continue;
    const char* name = archive_entry_pathname(entry);
    Stream content{[&](std::span<char> buffer) { return unpacker.read(buffer); }};
    visit(name ? name : "?", content);
  }
}

}  // namespace gcmeter::sources::input
