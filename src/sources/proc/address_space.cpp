#include "sources/proc/address_space.hpp"

#include <array>

#include "core/parse.hpp"
#include "runtimes/hotspot/signs.hpp"

namespace gcmeter::sources::proc {
namespace {

bool is_counter_file(const Mapping& mapping, std::optional<int> inner_pid) {
  const std::string_view path = mapping.path;
  const auto pid = core::to_integer<int>(core::base_name(path));
  return mapping.permissions == "rw-s" && pid && pid == inner_pid.value_or(*pid) &&
         core::base_name(path.substr(0, path.rfind('/'))).starts_with("hsperfdata_");
}

}  // namespace

bool for_each_mapping(const Process& process, const std::function<void(Mapping)>& visit) {
  const File maps = process.directory().open_inside("maps");
  if (!maps) return false;
  std::string unread;
  while (true) {
    const std::string chunk = maps.read_rest(65536).value_or("");
    if (chunk.empty()) return true;
    unread += chunk;
    const std::size_t whole_lines = unread.rfind('\n') + 1;
    std::string_view lines = std::string_view{unread}.substr(0, whole_lines);
    while (!lines.empty()) {
      if (auto mapping = parse_mapping(core::take_word(lines, "\n"))) visit(std::move(*mapping));
    }
    unread.erase(0, whole_lines);
  }
}

std::optional<MappedFiles> read_mapped_files(const Process& process) {
  const auto inner_pid = process.status().inner_pid;
  MappedFiles files;
  bool openj9 = false;
  const bool may_read = for_each_mapping(process, [&](Mapping mapping) {
    ++files.mappings;
    if (mapping.inode == 0) return;
    const std::string_view name = core::base_name(mapping.path);
    if (!files.hotspot) files.jvm_library = mapping.begin;
    files.hotspot |= name == runtimes::hotspot::signs::jvm_library;
    files.jdk_launcher |= name == runtimes::hotspot::signs::launcher_library;
    openj9 |= name.starts_with(runtimes::hotspot::signs::openj9_library);
    if (is_counter_file(mapping, inner_pid)) files.counters = std::move(mapping);
  });
  files.hotspot &= !openj9;
  return may_read ? std::optional{files} : std::nullopt;
}

std::optional<MemorySize> AddressSpace::size(const Process& process) {
  if (!holder_) holder_ = process.open_thread_file(process.pid(), "statm");
  if (const auto memory = ask_holder()) return memory;
  // The first thread usually lives longest, but it may exit and leave the others running.
  for (const int tid : process.thread_ids()) {
    holder_ = process.open_thread_file(tid, "statm");
    if (const auto memory = ask_holder()) return memory;
  }
  return std::nullopt;
}

std::optional<MemorySize> AddressSpace::ask_holder() const {
  std::array<char, 160> buffer;
  return parse_statm(holder_.read_start(buffer).value_or(""));
}

}  // namespace gcmeter::sources::proc
