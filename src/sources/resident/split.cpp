#include "sources/resident/split.hpp"

#include "core/parse.hpp"
#include "sources/resident/glibc_malloc.hpp"
#include "sources/resident/unclaimed.hpp"

namespace gcmeter::sources::resident {
namespace {

using model::Use;
using proc::Mapping;

constexpr std::uint64_t mebibytes = 1U << 20U;
/// A larger mapping outside the heap is nearly all empty, and is not worth walking. What it holds ends up in `other`.
constexpr std::uint64_t largest_walked = 65536 * mebibytes;

Range range_of(const Mapping& mapping) {
  return {mapping.begin, mapping.end};
}

bool is_closed(const Mapping& mapping) {
  return mapping.permissions.starts_with("---");
}

bool has_glibcs_malloc(std::span<const Mapping> mappings) {
  const auto maps = [mappings](std::string_view prefix) {
    return std::ranges::any_of(
        mappings, [prefix](const Mapping& each) { return core::base_name(each.path).starts_with(prefix); });
  };
  constexpr auto others = std::to_array<std::string_view>({"libjemalloc", "libtcmalloc", "libmimalloc", "ld-musl"});
  return std::ranges::none_of(others, maps);
}

/// With compressed pointers the heap is reserved in one piece, below 32 GiB. So is the space for classes, which may be
/// as large, but has less in use.
std::optional<Range> heap_by_its_size(std::span<const Mapping> mappings, std::uint64_t size) {
  constexpr Address highest = 32768 * mebibytes;
  std::optional<Range> best;
  std::uint64_t most_open = 0;
  for (auto first = mappings.begin(); first != mappings.end() && first->begin + size <= highest;) {
    const Range range{first->begin, first->begin + size};
    Address end = range.begin;
    std::uint64_t open = 0;
    for (; first != mappings.end() && first->begin == end; ++first) {
      end = first->end;
      if (!is_closed(*first) && first->inode == 0 && first->begin < range.end)
        open += std::min(end, range.end) - first->begin;
    }
    if (end < range.end || open <= most_open) continue;
    most_open = open;
    best = range;
  }
  return best;
}

/// Gives each range to the first part that claims it. The surest signs come first.
class Splitter {
 public:
  explicit Splitter(const Target& target) : target_{target} {
    for (const Mapping& mapping : target.mappings) {
      // The kernel's own page at the very top of the addresses can only be run.
      if (!mapping.permissions.starts_with("--") && mapping.permissions.ends_with('p'))
        unclaimed_.add(range_of(mapping));
    }
    if (target.memory != nullptr) memory_.emplace(*target.memory, target.pages);
  }

  Split run() {
    // This comes first, since the newest classes are on pages that an earlier look would have found absent.
    const std::vector<Address> classes =
        target_.jvm && memory_ ? target_.jvm->places_in_metaspace(*memory_) : std::vector<Address>{};
    claim_heap();
    for (const Range piece : unclaimed_.pieces()) {
      if (piece.size() > largest_walked) unclaimed_.take(piece);
    }
    const std::vector<Range> java_stacks =
        target_.jvm && memory_ ? target_.jvm->stacks(*memory_) : std::vector<Range>{};
    for (const Range stack : java_stacks) claim(stack, Use::stacks);
    claim_files();
    const bool has_glibc = has_glibcs_malloc(target_.mappings);
    if (memory_ && has_glibc) claim_arenas(*memory_);
    claim_other_stacks(java_stacks.empty() ? 8 * mebibytes : mebibytes);
    if (target_.is_jvm) claim_code();
    if (memory_ && has_glibc) claim_mapped_chunks(*memory_, classes);
    claim_metaspace(classes);
    claim_the_rest(has_glibc);
    return std::move(split_);
  }

 private:
  void claim(Range range, Use use) {
    Split::Part& part = split_.parts[use];
    for (const Range piece : unclaimed_.take(range)) {
      const Pages::Count count = target_.pages.anonymous_in(piece);
      part = {{part.resident.bytes + count.bytes, part.resident.shared + count.shared},
              part.mapped + static_cast<std::int64_t>(piece.size())};
    }
  }

  void claim_heap() {
    if (target_.heap_is_a_file) return claim({}, Use::heap);
    auto heap = target_.jvm && memory_ ? target_.jvm->heap(*memory_) : std::nullopt;
    if (!heap && target_.max_heap)
      heap = heap_by_its_size(target_.mappings, static_cast<std::uint64_t>(*target_.max_heap));
    if (heap) claim(*heap, Use::heap);
  }

  /// The kernel counts the pages of files by itself. These are the ones that the process has changed.
  void claim_files() {
    constexpr std::uint64_t largest_library = 256 * mebibytes;
    for (const Mapping& mapping : target_.mappings) {
      if (mapping.inode == 0) continue;
      if (mapping.permissions.starts_with("rw") || range_of(mapping).size() <= largest_library) {
        claim(range_of(mapping), Use::files);
      } else {
        unclaimed_.take(range_of(mapping));
      }
    }
  }

  void claim_arenas(const memory::Memory& memory) {
    std::vector<Arena> arenas;
    for (const Range piece : unclaimed_.pieces())
      std::ranges::move(arenas_in(memory, piece), std::back_inserter(arenas));
    for (const Mapping& mapping : target_.mappings) {
      if (mapping.path == "[heap]") arenas.push_back({range_of(mapping), range_of(mapping)});
    }
    const std::int64_t& resident = split_.parts[Use::malloc].resident.bytes;
    std::vector<std::int64_t> sizes;
    for (const Arena& arena : arenas) {
      const std::int64_t before = resident;
      claim(arena.mapped, Use::malloc);
      sizes.push_back(resident - before);
    }
    if (resident < target_.least_to_search) return;
    std::int64_t freed = 0;
    std::int64_t unread = 0;
    for (std::size_t i = 0; i < arenas.size(); ++i) {
      const auto own = freed_in(memory, arenas[i], [this](Address page) { return target_.pages.is_resident(page); });
      (own ? freed : unread) += own.value_or(sizes[i]);
    }
    if (unread <= std::max(resident / 20, std::int64_t{mebibytes})) split_.malloc_free = freed;
  }

  /// Any other stack lies just above a few pages that guard it. The next mapping may have merged with its top.
  void claim_other_stacks(std::uint64_t largest) {
    constexpr std::uint64_t most_guard_pages = 8;
    constexpr std::uint64_t smallest = 64 << 10U;
    claim({}, Use::stacks);
    for (const Mapping* below = nullptr; const Mapping& mapping : target_.mappings) {
      const bool is_guarded = below != nullptr && is_closed(*below) && below->end == mapping.begin &&
                              range_of(*below).size() <= most_guard_pages * page_size();
      if (mapping.path == "[stack]") claim(range_of(mapping), Use::stacks);
      // A stack fills from its top. Shenandoah's bitmap has small gaps too, but is in use right above them.
      if (is_guarded && unclaimed_.piece_at(mapping.begin).size() >= smallest &&
          !target_.pages.is_resident(mapping.begin))
        claim({mapping.begin, std::min(mapping.end, mapping.begin + largest + page_size())}, Use::stacks);
      below = &mapping;
    }
  }

  void claim_code() {
    for (const Mapping& mapping : target_.mappings) {
      if (mapping.permissions == "rwxp") claim(range_of(mapping), Use::code_cache);
    }
  }

  /// Two words of Metaspace can look like the header of a chunk, so chunks are looked for only between the classes.
  void claim_mapped_chunks(const memory::Memory& memory, const std::vector<Address>& classes) {
    Unclaimed between = unclaimed_;
    for (const Address place : classes) {
      const Address page = place - (place % page_size());
      between.take({page, page + page_size()});
    }
    for (const Range piece : between.pieces()) {
      for (const Range chunk : mapped_chunks_in(memory, piece)) claim(chunk, Use::malloc);
    }
  }

  void claim_metaspace(const std::vector<Address>& places) {
    for (const Address place : places) claim(unclaimed_.piece_at(place), Use::metaspace);
  }

  /// Nothing marks the collector's tables. Its bitmaps and cards take up to a twenty-fifth of the heap, and what goes
  /// beyond that is some library's own mapping.
  void claim_the_rest(bool has_glibc) {
    const bool knows_the_jvm = split_.parts.contains(Use::heap) && split_.parts.contains(Use::metaspace);
    const Range all{0, UINT64_MAX};
    if (!has_glibc && (knows_the_jvm || !target_.is_jvm)) claim(all, Use::malloc);
    claim(all, Use::other);
    if (!has_glibc || !knows_the_jvm) return;
    Pages::Count& rest = split_.parts[Use::other].resident;
    Pages::Count& tables = split_.parts[Use::gc].resident;
    // ZGC takes its stacks for marking 32 MiB at a time.
    const auto beside_the_share = static_cast<std::int64_t>((target_.heap_is_a_file ? 72 : 8) * mebibytes);
    const std::int64_t most = (split_.parts[Use::heap].mapped / 25) + beside_the_share;
    tables = {std::min(rest.bytes, most + rest.shared), rest.shared};
    rest = {rest.bytes - tables.bytes, 0};
  }

  const Target& target_;
  std::optional<ResidentMemory> memory_;
  Unclaimed unclaimed_;
  Split split_;
};

}  // namespace

Split split(const Target& target) {
  return Splitter{target}.run();
}

}  // namespace gcmeter::sources::resident
