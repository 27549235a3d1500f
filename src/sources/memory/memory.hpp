#pragma once

#include <array>
#include <bit>
#include <cstdint>
#include <exception>
#include <span>
#include <string>
#include <unordered_map>

/// Reads another process's memory, which is untrusted and changes as it is read.
namespace gcmeter::sources::memory {

using Address = std::uint64_t;

/// A pointer led nowhere, or to something that makes no sense.
class Unreadable : public std::exception {};

inline void require(bool makes_sense) {
  if (!makes_sense) throw Unreadable{};
}

/// What `read` returns, or an empty value if it throws `Unreadable`.
template <class Read>
auto or_nothing(const Read& read) -> decltype(read()) {
  try {
    return read();
  } catch (const Unreadable&) {
    return {};
  }
}

/// From `begin` to just before `end`.
struct Range {
  Address begin = 0;
  Address end = 0;

  std::uint64_t size() const { return end - begin; }
};

class Memory {
 public:
  virtual ~Memory() = default;

  /// All or nothing.
  virtual bool read(Address from, std::span<char> bytes) const = 0;

  // These throw `Unreadable`.
  template <class T>
  T at(Address address) const {
    std::array<char, sizeof(T)> bytes;
    require(read(address, bytes));
    return std::bit_cast<T>(bytes);
  }
  Address pointer(Address address) const { return at<Address>(address); }
  std::string bytes(Address address, std::size_t size) const;
  /// One that ends in a zero, within 128 bytes. A null pointer is an empty text.
  std::string text(Address address) const;
};

/// It never writes to the process, stops it or attaches to it. After a failure, `errno` says why.
class ProcessMemory : public Memory {
 public:
  explicit ProcessMemory(int pid) : pid_{pid} {}
  bool read(Address from, std::span<char> bytes) const override;

 private:
  int pid_;
};

/// For many small reads of what does not change.
class CachedMemory : public Memory {
 public:
  explicit CachedMemory(const Memory& source) : source_{source} {}
  bool read(Address from, std::span<char> bytes) const override;

 private:
  static constexpr std::size_t page_size = 4096;

  const Memory& source_;
  mutable std::unordered_map<Address, std::array<char, page_size>> pages_;
};

}  // namespace gcmeter::sources::memory
