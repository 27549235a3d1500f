#include "analysis/diagnose/memory_answer.hpp"

#include <fmt/format.h>

#include "core/text.hpp"
#include "model/sums.hpp"

namespace gcmeter::analysis {
namespace {

using core::size_text;
using model::Use;

/// A part in which others are lumped is not called by its own name.
std::string_view name_in_answer(const model::Memory& memory, Use use) {
  const model::MemoryPart* part = memory.part(use);
  return use == Use::other && part != nullptr && !part->includes.empty() ? "memory that could not be told apart"
                                                                         : model::title_of(use);
}

std::string for_a_split(const model::Memory& memory) {
  const model::MemoryPoint uses = model::MemoryPoint::of(memory);
  const auto beside_the_heap =
      std::span{model::all_uses}.first(static_cast<std::size_t>(Use::other_processes)).subspan(1);
  const Use largest = *std::ranges::max_element(beside_the_heap, {}, [&uses](Use use) { return uses[use]; });
  const std::string total = size_text(memory.resident.value_or(0));
  const std::string size = size_text(uses[largest].value_or(0));
  const std::string_view name = name_in_answer(memory, largest);
  if (!uses.heap) return fmt::format("Of {}, {} are {}.", total, size, name);
  if (uses.heap > uses[largest])
    return fmt::format("Of {}, the heap has {}. The most beside it are {} of {}.", total, size_text(*uses.heap), size,
                       name);
  return fmt::format("Of {}, {} are {}; the heap has {}.", total, size, name, size_text(*uses.heap));
}

std::string answer_text(const model::Memory& memory) {
  const model::MemoryPart* rest = memory.part(Use::other);
  if (memory.is_split() && rest != nullptr && std::ranges::count(rest->includes, Use::heap) == 0)
    return for_a_split(memory);
  std::vector<std::string> known;
  if (memory.resident) known.push_back(size_text(*memory.resident) + " resident");
  if (memory.direct_bytes) known.push_back(size_text(*memory.direct_bytes) + " of direct buffers");
  if (memory.threads) known.push_back(fmt::format("{} thread{}", *memory.threads, memory.threads == 1 ? "" : "s"));
  if (known.empty()) return "Its size is unknown.";
  const std::string last = std::move(known.back());
  known.pop_back();
  return fmt::format("It has {}{}{}.", fmt::join(known, ", "), known.empty() ? "" : " and ", last);
}

}  // namespace

void answer_for_memory(model::Run& run) {
  if (!run.memory) return;
  model::Memory& memory = *run.memory;
  const model::Settings& settings = run.settings;
  fill(memory.limit, settings.memory_limit);
  // A limit may be changed while the process runs.
  if (memory.limit) run.settings.memory_limit = memory.limit;
  // Without an option, direct buffers may take as much as the heap.
  if (memory.direct_bytes) fill(memory.direct_limit, settings.max_direct ? settings.max_direct : settings.max_heap);
  for (model::MemoryPart& part : memory.parts) {
    if (part.name == Use::heap) part.limit = settings.max_heap;
    if (part.name == Use::metaspace) part.limit = settings.max_metaspace;
    if (part.name == Use::code_cache) part.limit = settings.code_cache;
  }
  memory.text = answer_text(memory);
}

}  // namespace gcmeter::analysis
