#include "sources/resident/reader.hpp"

#include <thread>

#include "sources/proc/address_space.hpp"
#include "sources/resident/split.hpp"

namespace gcmeter::sources::resident {
namespace {

using model::Use;

/// Less than this is worth no finding.
constexpr std::int64_t worth_a_search = 48 << 20U;

bool can_read(const memory::Memory& memory, const Pages& pages, std::span<const proc::Mapping> mappings) {
  const auto resident = std::ranges::find_if(mappings, [&pages](const proc::Mapping& each) {
    return each.permissions.starts_with('r') && pages.is_resident(each.begin);
  });
  std::array<char, 1> first{};
  return resident != mappings.end() && memory.read(resident->begin, first);
}

/// It has no parts without the permission to read `maps` and `pagemap`.
Split split_of(const proc::Process& process, const Reader::Subject& subject, bool heap_is_a_file, Reader::Depth depth) {
  std::vector<proc::Mapping> mappings;
  File pagemap = process.directory().open_inside("pagemap");
  // Mappings that change between two reads of the file may be listed twice.
  const auto keep = [&mappings](proc::Mapping each) {
    if (!mappings.empty()) each.begin = std::max(each.begin, mappings.back().end);
    if (each.begin < each.end) mappings.push_back(std::move(each));
  };
  if (!pagemap || !proc::for_each_mapping(process, keep)) return {};
  const Pages pages{std::move(pagemap)};
  const memory::ProcessMemory memory{process.pid()};
  const bool is_readable = subject.may_read_memory && can_read(memory, pages, mappings);
  return split({mappings, pages, is_readable ? &memory : nullptr, subject.is_jvm, subject.jvm, subject.max_heap,
                heap_is_a_file, depth == Reader::Depth::thorough ? 0 : worth_a_search});
}

/// Fits the pages that were counted to the kernel's own total. Any excess is the page of zeros, and what was not found
/// is `other`.
std::vector<model::MemoryPart> parts_of(Split split, std::int64_t anonymous) {
  Pages::Count all;
  for (const auto& [use, part] : split.parts)
    all = {all.bytes + part.resident.bytes, all.shared + part.resident.shared};
  const std::int64_t zeros = std::clamp<std::int64_t>(all.bytes - anonymous, 0, all.shared);
  split.parts[Use::other].resident.bytes += std::max<std::int64_t>(anonymous - all.bytes, 0);
  split.parts.try_emplace(Use::files);
  std::vector<model::MemoryPart> parts;
  for (const auto& [use, part] : split.parts) {
    const double share = zeros > 0 ? static_cast<double>(part.resident.shared) / static_cast<double>(all.shared) : 0;
    parts.push_back({use, part.resident.bytes - static_cast<std::int64_t>(share * static_cast<double>(zeros))});
    if (use == Use::heap || use == Use::metaspace || use == Use::code_cache) parts.back().committed = part.mapped;
  }
  return parts;
}

std::optional<memory::DirectBuffers::Count> direct_buffers_of(const proc::Process& process, memory::JvmMemory& jvm,
                                                              const proc::Status& status) {
  // The JVM has used all of those pages, so only swap can have taken them.
  if (status.swapped_bytes == 0) return jvm.direct_buffers(jvm.memory());
  const Pages pages{process.directory().open_inside("pagemap")};
  return jvm.direct_buffers(ResidentMemory{jvm.memory(), pages});
}

/// They cannot be read in a pause, so a thorough reading waits for the end of an ordinary one.
std::optional<memory::DirectBuffers::Count> await_direct_buffers(const proc::Process& process, memory::JvmMemory& jvm,
                                                                 const proc::Status& status, Reader::Depth depth) {
  constexpr int most_waits = 60;
  auto count = direct_buffers_of(process, jvm, status);
  for (int waits = 0; !count && depth == Reader::Depth::thorough && waits < most_waits; ++waits) {
    std::this_thread::sleep_for(std::chrono::milliseconds{5});
    count = direct_buffers_of(process, jvm, status);
  }
  return count;
}

}  // namespace

std::optional<std::int64_t> Reader::heap_file_size(const proc::Process& process, const proc::Status& status) {
  // The JVM opens it before any file of the application.
  constexpr int last_descriptor = 64;
  constexpr std::int64_t smallest_heap = 2 << 20U;
  if (!heap_file_ && status.shared_memory_bytes >= smallest_heap) {
    if (!process.directory().open_inside("maps")) return std::nullopt;
    heap_file_.emplace();
    for (int descriptor = 0; descriptor <= last_descriptor && heap_file_->empty(); ++descriptor) {
      const std::string name = fmt::format("fd/{}", descriptor);
      if (process.directory().link_target(name).starts_with("/memfd:java_heap")) heap_file_ = name;
    }
  }
  struct stat file{};
  if (!heap_file_ || heap_file_->empty()) return 0;
  if (::fstatat(process.directory().descriptor(), heap_file_->c_str(), &file, 0) != 0) return std::nullopt;
  return file.st_blocks * S_BLKSIZE;
}

std::optional<model::Memory> Reader::read(const proc::Process& process, const Subject& subject, Depth depth) {
  proc::Status status = process.status();
  const std::optional<std::int64_t> heap_file = subject.is_jvm ? heap_file_size(process, status) : 0;
  Split split;
  if (depth != Depth::cheap && heap_file) {
    split = split_of(process, subject, heap_file > 0, depth);
    status = process.status();
  }
  if (!status.anonymous_bytes) return std::nullopt;

  model::Memory memory{.limit = limit(), .threads = status.threads, .malloc_free = split.malloc_free};
  if (const auto direct = subject.jvm ? await_direct_buffers(process, *subject.jvm, status, depth) : std::nullopt) {
    memory.direct_bytes = direct->bytes;
    memory.direct_buffers = direct->buffers;
  }
  if (!heap_file) return memory;
  if (limit_) memory.container = limit_->use(*status.anonymous_bytes, *heap_file);
  if (heap_file > 0) split.parts.try_emplace(Use::heap);
  memory.parts = parts_of(std::move(split), *status.anonymous_bytes);
  memory.resident = 0;
  for (model::MemoryPart& part : memory.parts) {
    if (part.name == Use::heap && heap_file > 0) part = {Use::heap, *heap_file, heap_file};
    if (part.name == Use::files) part.bytes += status.file_bytes + (heap_file > 0 ? 0 : status.shared_memory_bytes);
    *memory.resident += part.bytes;
  }
  if (subject.is_jvm) memory.note_lumped_parts();
  return memory;
}

}  // namespace gcmeter::sources::resident
