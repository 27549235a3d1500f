#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "sources/hotspot_log/line_facts.hpp"
#include "sources/input/spool.hpp"

namespace gcmeter::sources::untangle {

using hotspot_log::LineFacts;
using LineKind = LineFacts::Kind;

struct Entry : LineFacts {
  std::uint32_t number = 0;  ///< In its file.
  std::uint32_t size = 0;
  std::uint16_t file = 0;
  std::uint16_t source = 0;  ///< The piece that it came from, while pieces are woven together.
  bool continues_a_record = false;
};

/// The text lasts only for the call.
using OnLine = std::function<void(const Entry& entry, std::string_view text)>;

struct KeptLine {
  Entry entry;
  std::string text;
};

/// The spool that all tapes share.
struct Shelf {
  input::Spool spool{};
  std::size_t tapes_being_written = 0;
};

/// Lines that are written once and then read, in blocks on a shelf that must outlive it.
class Tape {
 public:
  /// Counts bytes from the start.
  using Position = std::uint64_t;

  explicit Tape(Shelf& shelf) : shelf_{shelf} { ++shelf_.tapes_being_written; }
  Tape(const Tape&) = delete;
  Tape& operator=(const Tape&) = delete;
  ~Tape();

  void append(Entry entry, std::string_view text);
  OnLine appender() {
    return [this](const Entry& entry, std::string_view text) { append(entry, text); };
  }
  /// Ends the writing. Any reading does so too.
  void seal();
  Position end() const { return end_; }
  Shelf& shelf() const { return shelf_; }

  class Reader {
   public:
    Reader(Tape& tape, Position from, Position to);
    /// False at the end.
    bool next();

    Entry entry;
    std::string_view text;
    Position position = 0;  ///< Of this line.

   private:
    const Tape& tape_;
    Position next_;
    Position to_;
    std::string block_;
    Position block_start_ = 0;
  };

  void for_each(const OnLine& visit);
  /// The lines of one record stay in their order.
  void for_each_backwards(const OnLine& visit);

 private:
  struct Block {
    Position start;
    std::uint64_t offset;  ///< In the spool.
    std::size_t size;
  };

  void write_block();

  Shelf& shelf_;
  std::vector<Block> blocks_;
  std::string unwritten_;
  Position end_ = 0;
  bool is_sealed_ = false;
};

using TapePtr = std::shared_ptr<Tape>;

/// A stretch of a tape.
struct Span {
  TapePtr tape{};
  Tape::Position from = 0;
  Tape::Position to = 0;
};

}  // namespace gcmeter::sources::untangle
