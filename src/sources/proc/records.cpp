#include "sources/proc/records.hpp"

#include <unistd.h>

#include <array>

#include "core/parse.hpp"

namespace gcmeter::sources::proc {
namespace {

using core::take_word;
using core::to_integer;

std::chrono::nanoseconds from_ticks(std::int64_t ticks) {
  return std::chrono::nanoseconds{ticks * (1'000'000'000 / ::sysconf(_SC_CLK_TCK))};
}

}  // namespace

// 4711 (a) b (c) S 1 4711 4711 0 -1 4194304 81 0 0 0 12 3 0 0 20 0 19 0 35521 ...
std::optional<Stat> parse_stat(std::string_view text) {
  // The name may hold anything, so only the last bracket is sure to end it.
  const std::size_t name_end = text.rfind(')');
  if (name_end == std::string_view::npos) return std::nullopt;
  text.remove_prefix(name_end + 1);
  std::array<std::string_view, 24> field;  // Numbered as in proc(5).
  for (std::size_t i = 3; i < field.size(); ++i) field.at(i) = take_word(text);
  const auto user = to_integer(field[14]);
  const auto system = to_integer(field[15]);
  const auto started = to_integer(field[22]);
  if (!user || !system || !started) return std::nullopt;
  return Stat{.cpu = core::CpuTime{from_ticks(*user + *system)},
              .started = from_ticks(*started),
              .mapped_bytes = to_integer(field[23]).value_or(0),
              .major_faults = to_integer(field[12]).value_or(0)};
}

// 610640112 38520017 412
std::optional<ThreadClock> parse_schedstat(std::string_view text) {
  const auto cpu = to_integer(take_word(text));
  const auto run_queue = to_integer(take_word(text));
  const auto slices = to_integer(take_word(text));
  if (!cpu || !run_queue || !slices || (*cpu == 0 && *slices == 0)) return std::nullopt;
  return ThreadClock{core::CpuTime::from_ns(*cpu), core::WorkerTime::from_ns(*run_queue)};
}

// 2203451 20117 6210 1 0 118734 0
std::optional<MemorySize> parse_statm(std::string_view text) {
  const auto mapped_pages = to_integer(take_word(text));
  const auto resident_pages = to_integer(take_word(text));
  if (!mapped_pages || !resident_pages || *mapped_pages == 0) return std::nullopt;
  return MemorySize{*mapped_pages * ::getpagesize(), *resident_pages * ::getpagesize(),
                    to_integer(take_word(text)).value_or(0) * ::getpagesize()};
}

// NSpid:	4711	1
Status parse_status(std::string_view text) {
  Status status;
  for (auto line = take_word(text, "\n"); !line.empty(); line = take_word(text, "\n")) {
    const std::string_view key = take_word(line);
    if (key == "Tgid:") {
      status.process_id = to_integer<int>(take_word(line));
    } else if (key == "NSpid:") {
      status.inner_pid = to_integer<int>(line.substr(line.rfind('\t') + 1));
    } else if (key == "Uid:") {
      take_word(line);
      status.uid = to_integer<unsigned>(take_word(line));
    } else if (key == "RssFile:") {
      status.file_bytes = to_integer(take_word(line)).value_or(0) * 1024;
    } else if (key == "RssAnon:") {
      status.anonymous_bytes = to_integer(take_word(line)).value_or(0) * 1024;
    } else if (key == "RssShmem:") {
      status.shared_memory_bytes = to_integer(take_word(line)).value_or(0) * 1024;
    } else if (key == "Threads:") {
      status.threads = to_integer(take_word(line));
    } else if (key == "VmSwap:") {
      status.swapped_bytes = to_integer(take_word(line)).value_or(0) * 1024;
    } else if (key == "VmHWM:") {
      if (const auto kib = to_integer(take_word(line))) status.peak_rss_bytes = *kib * 1024;
    }
  }
  return status;
}

// 7fcb88e96000-7fcb88e9e000 rw-s 00000000 fe:00 10960897     /tmp/hsperfdata_ada/3523 (deleted)
std::optional<Mapping> parse_mapping(std::string_view line) {
  std::string_view path = line.substr(std::min(line.find_first_of("/["), line.size()));
  constexpr std::string_view deleted_mark = " (deleted)";
  const bool deleted = path.ends_with(deleted_mark);
  if (deleted) path.remove_suffix(deleted_mark.size());

  const auto begin = to_integer<std::uint64_t>(take_word(line, "-"), 16);
  const auto end = to_integer<std::uint64_t>(take_word(line, "- "), 16);
  const std::string_view permissions = take_word(line);
  take_word(line);  // offset
  take_word(line);  // device
  const auto inode = to_integer<std::uint64_t>(take_word(line));
  if (!begin || !end || !inode || permissions.size() != 4) return std::nullopt;
  return Mapping{*begin, *end, std::string{permissions}, *inode, std::string{path}, deleted};
}

}  // namespace gcmeter::sources::proc
