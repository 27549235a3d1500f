#pragma once

#include <cstdint>
#include <cstring>
#include <memory>
#include <string>
#include <string_view>

#include "model/result.hpp"
#include "sources/input/spool.hpp"

namespace gcmeter::sources {

/// The bytes from `from` up to `to`.
struct ByteRange {
  std::uint64_t from = 0;
  std::uint64_t to = 0;
};

/// Records that are too many for memory, in a temporary file. Each is a plain struct, its head, and a text. It throws
/// `InputError`.
template <class Head>
class RecordFile {
 public:
  class Reader {
   public:
    Reader(const RecordFile& file, ByteRange range)
        : bytes_{input::Spool::stream_of(file.spool_, range.from, range.to - range.from)}, position_{range.from} {}

    /// Reads the next record, if there is one. Its text lasts until the next call.
    bool next(Head& head, std::string_view& text) {
      if (bytes_.peek(1).empty()) return false;
      Stored stored;
      std::memcpy(static_cast<void*>(&stored), take(sizeof stored).data(), sizeof stored);
      head = stored.head;
      text = take(stored.text_size);
      return true;
    }
    /// Where the next record begins.
    std::uint64_t position() const { return position_; }

   private:
    std::string_view take(std::size_t size) {
      const std::string_view bytes = bytes_.peek(size).substr(0, size);
      if (bytes.size() < size) throw InputError{"a temporary file was cut short"};
      bytes_.skip(size);
      position_ += size;
      return bytes;
    }

    input::Stream bytes_;
    std::uint64_t position_;
  };

  void append(const Head& head, std::string_view text) {
    constexpr std::size_t block_size = 65536;
    const Stored stored{head, text.size()};
    unwritten_.append(reinterpret_cast<const char*>(&stored), sizeof stored).append(text);
    if (unwritten_.size() >= block_size) flush();
  }
  /// Where the next record will begin.
  std::uint64_t end() const { return spool_->size() + unwritten_.size(); }

  Reader read(ByteRange range) {
    if (range.to > spool_->size()) flush();
    return {*this, range};
  }
  /// Gives the disk back the room of records that will not be read again.
  void release(ByteRange range) const { spool_->release(range.from, range.to - range.from); }

 private:
  struct Stored {
    Head head{};
    std::size_t text_size = 0;
  };

  void flush() {
    spool_->append(unwritten_);
    unwritten_.clear();
  }

  std::shared_ptr<input::Spool> spool_ = std::make_shared<input::Spool>();
  std::string unwritten_;
};

}  // namespace gcmeter::sources
