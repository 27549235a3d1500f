#pragma once

#include <cstdint>
#include <functional>
#include <string>

#include "sources/input/stream.hpp"

namespace gcmeter::sources::input {

/// The limit on compression within compression, and on archives within archives.
inline constexpr int deepest_nesting = 4;
inline constexpr std::uint64_t most_unpacked_bytes = std::uint64_t{256} << 30U;
/// Logs are about 20 times their packed size. Past this ratio, the next three limits hold.
inline constexpr std::uint64_t highest_ratio = 500;
inline constexpr std::uint64_t bytes_at_any_ratio = std::uint64_t{512} << 20U;
inline constexpr std::uint64_t lines_at_any_ratio = 20'000'000;
/// A log that was truncated while the JVM wrote it starts with zeros, which cost little to pass.
inline constexpr std::uint64_t zeros_at_any_ratio = std::uint64_t{4} << 30U;

/// The stream with any gzip, zstd, xz or bzip2 compression undone.
Stream decompressed(Stream stream);

bool is_archive(Stream& stream);

/// Visits each regular file of a tar or zip archive. Damage ends the visit, and sets the archive's `damage`.
void for_each_member(Stream archive, const std::function<void(const std::string& name, Stream& content)>& visit);

}  // namespace gcmeter::sources::input
