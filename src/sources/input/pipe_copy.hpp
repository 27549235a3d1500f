#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <span>

#include "model/result.hpp"
#include "sources/input/spool.hpp"

namespace gcmeter::sources::input {

/// Lets a pipe be read from its start again, by copying what passes. A copy that outgrows the disk is given up, which
/// matters only if the pipe has to be read again.
class PipeCopy {
 public:
  explicit PipeCopy(Stream pipe) : pipe_{std::move(pipe)} {}

  static Stream stream_of(std::shared_ptr<PipeCopy> copy) {
    return Stream{[copy = std::move(copy), offset = std::uint64_t{0}](std::span<char> buffer) mutable {
      const std::size_t got = copy->read(offset, buffer);
      offset += got;
      return got;
    }};
  }

 private:
  std::size_t read(std::uint64_t offset, std::span<char> buffer) {
    if (offset < passed_ && spool_) return spool_->read(offset, buffer);
    if (offset < passed_) {
      throw InputError{
          "its lines have to be put in order, and there is no room for a copy. Give it as a file, or set TMPDIR"};
    }
    const std::string_view bytes = pipe_.peek(1).substr(0, buffer.size());
    try {
      if (spool_ && !spool_->has_room_for(bytes.size())) spool_.reset();
      if (spool_) spool_->append(bytes);
    } catch (const InputError&) {
      spool_.reset();
    }
    passed_ += bytes.size();
    pipe_.skip(bytes.size());
    return bytes.copy(buffer.data(), bytes.size());
  }

  Stream pipe_;
  std::optional<Spool> spool_ = Spool{};
  std::uint64_t passed_ = 0;
};

}  // namespace gcmeter::sources::input
