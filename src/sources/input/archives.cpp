#include "sources/input/archives.hpp"

#include <archive.h>
#include <archive_entry.h>

#include <exception>

#include "model/result.hpp"

namespace gcmeter::sources::input {
namespace {

using namespace std::string_view_literals;

/// libarchive, reading from a stream.
class Unpacker {
 public:
  Unpacker(Stream source, std::initializer_list<int (*)(archive*)> readers) : source_{std::move(source)} {
    for (const auto enable : readers) enable(archive_.get());
    failed_ = !succeeded(archive_read_open(archive_.get(), this, nullptr, supply, nullptr));
  }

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
    unpacked_ += static_cast<std::uint64_t>(size);
    if (unpacked_ > most_unpacked_bytes)
      throw InputError{"unpacks to more than {} GiB, the limit", most_unpacked_bytes >> 30U};
    if (unpacked_ > bytes_at_any_ratio && unpacked_ / highest_ratio > packed_) {
      throw InputError{"unpacks to more than {} times its size, the limit past {} GiB", highest_ratio,
                       bytes_at_any_ratio >> 30U};
    }
    return static_cast<std::size_t>(size);
  }

 private:
  /// An exception must not pass through libarchive.
  static la_ssize_t supply(archive* /*archive*/, void* context, const void** bytes) {
    Unpacker& self = *static_cast<Unpacker*>(context);
    try {
      const std::string_view next = self.source_.take();
      *bytes = next.data();  // NOLINT(bugprone-suspicious-stringview-data-usage): its size is returned.
      self.packed_ += next.size();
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
  std::uint64_t packed_ = 0;
  std::uint64_t unpacked_ = 0;
  bool failed_ = false;
};

auto decompressor_for(std::string_view head) -> int (*)(archive*) {
  if (head.starts_with("\x1f\x8b")) return archive_read_support_filter_gzip;
  if (head.starts_with("\x28\xb5\x2f\xfd") || head.starts_with("\x50\x2a\x4d\x18"))
    return archive_read_support_filter_zstd;
  if (head.starts_with("\xfd\x37zXZ\0"sv)) return archive_read_support_filter_xz;
  if (head.starts_with("BZh") && head.substr(std::min<std::size_t>(4, head.size())).starts_with("1AY&SY")) {
    return archive_read_support_filter_bzip2;
  }
  return nullptr;
}

}  // namespace

Stream decompressed(Stream stream) {
  for (int depth = 0;; ++depth) {
    const auto filter = decompressor_for(stream.peek(10));
    if (!filter) return stream;
    if (depth == deepest_nesting) throw InputError{"compressed more than {} times over, the limit", deepest_nesting};
    auto damage = stream.damage;
    const auto unpacker = std::make_shared<Unpacker>(
        std::move(stream), std::initializer_list<int (*)(archive*)>{filter, archive_read_support_format_raw,
                                                                    archive_read_support_format_empty});
    const bool has_data = unpacker->next_entry() != nullptr;
    stream = Stream{[unpacker, has_data](std::span<char> buffer) { return has_data ? unpacker->read(buffer) : 0; }};
    stream.damage = std::move(damage);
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
  Unpacker unpacker{std::move(archive), {archive_read_support_format_tar, archive_read_support_format_zip_streamable}};
  while (archive_entry* entry = unpacker.next_entry()) {
    if (archive_entry_filetype(entry) != AE_IFREG) continue;
    const char* name = archive_entry_pathname(entry);
    Stream content{[&](std::span<char> buffer) { return unpacker.read(buffer); }};
    visit(name ? name : "?", content);
  }
}

}  // namespace gcmeter::sources::input
