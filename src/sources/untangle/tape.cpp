#include "sources/untangle/tape.hpp"

#include <algorithm>
#include <cstring>
#include <ranges>

namespace gcmeter::sources::untangle {
namespace {

/// Blocks are smaller while many tapes are written, so that all their unwritten parts fit in this.
constexpr std::size_t room_for_writing = std::size_t{16} << 20U;
constexpr std::size_t smallest_block = 1024;
constexpr std::size_t largest_block = 65536;
/// A longer record is turned round in parts.
constexpr std::size_t most_lines_in_a_record = 100'000;

}  // namespace

Tape::~Tape() {
  if (!is_sealed_) --shelf_.tapes_being_written;
  for (std::size_t first = 0, last = 0; first < blocks_.size(); first = ++last) {
    while (last + 1 < blocks_.size() && blocks_[last + 1].offset == blocks_[last].offset + blocks_[last].size) ++last;
    shelf_.spool.release(blocks_[first].offset, blocks_[last].offset + blocks_[last].size - blocks_[first].offset);
  }
}

void Tape::append(Entry entry, std::string_view text) {
  entry.size = static_cast<std::uint32_t>(text.size());
  unwritten_.append(reinterpret_cast<const char*>(&entry), sizeof entry).append(text);
  end_ += sizeof entry + text.size();
  if (unwritten_.size() >= std::clamp(room_for_writing / shelf_.tapes_being_written, smallest_block, largest_block))
    write_block();
}

void Tape::write_block() {
  blocks_.push_back({end_ - unwritten_.size(), shelf_.spool.size(), unwritten_.size()});
  shelf_.spool.append(unwritten_);
  unwritten_.clear();
  if (unwritten_.capacity() > 2 * room_for_writing / shelf_.tapes_being_written) unwritten_.shrink_to_fit();
}

void Tape::seal() {
  if (is_sealed_) return;
  if (!unwritten_.empty()) write_block();
  unwritten_.shrink_to_fit();
  is_sealed_ = true;
  --shelf_.tapes_being_written;
}

Tape::Reader::Reader(Tape& tape, Position from, Position to) : tape_{tape}, next_{from}, to_{to} {
  tape.seal();
}

bool Tape::Reader::next() {
  if (next_ >= to_) return false;
  if (next_ >= block_start_ + block_.size()) {
    const Block& block = *(std::ranges::upper_bound(tape_.blocks_, next_, {}, &Block::start) - 1);
    block_start_ = next_;
    block_.resize(std::min(block.start + block.size, to_) - next_);
    if (tape_.shelf_.spool.read(block.offset + (next_ - block.start), block_) != block_.size())
      throw InputError{"a temporary file was cut short"};
  }
  const std::size_t at = next_ - block_start_;
  std::memcpy(static_cast<void*>(&entry), &block_[at], sizeof entry);
  text = std::string_view{block_}.substr(at + sizeof entry, entry.size);
  position = std::exchange(next_, next_ + sizeof entry + entry.size);
  return true;
}

void Tape::for_each(const OnLine& visit) {
  for (Reader reader{*this, 0, end_}; reader.next();) visit(reader.entry, reader.text);
}

void Tape::for_each_backwards(const OnLine& visit) {
  seal();
  std::vector<std::pair<Entry, std::string_view>> lines;
  std::vector<KeptLine> rest_of_record;
  for (const Block& block : blocks_ | std::views::reverse) {
    Reader reader{*this, block.start, block.start + block.size};
    for (lines.clear(); reader.next();) lines.emplace_back(reader.entry, reader.text);
    for (const auto& [entry, text] : lines | std::views::reverse) {
      if (entry.continues_a_record && rest_of_record.size() < most_lines_in_a_record) {
        rest_of_record.push_back({entry, std::string{text}});
        continue;
      }
      visit(entry, text);
      for (const KeptLine& line : rest_of_record | std::views::reverse) visit(line.entry, line.text);
      rest_of_record.clear();
    }
  }
  for (const KeptLine& line : rest_of_record | std::views::reverse) visit(line.entry, line.text);
}

}  // namespace gcmeter::sources::untangle
