#include <fmt/format.h>

#include "core/text.hpp"
#include "model/vocabulary.hpp"
#include "output/text/report.hpp"
#include "output/text/sections.hpp"
#include "output/text/words.hpp"

namespace gcmeter::output {
namespace {

using model::Use;

std::string memory_row(std::string_view label, std::string_view first, std::string_view second = "",
                       std::string_view third = "") {
  const std::string line = fmt::format("{} {:>11} {:>11} {:>11}", core::align_left(label, 40), first, second, third);
  return line.substr(0, line.find_last_not_of(' ') + 1) + '\n';
}

std::string size_or_blank(std::optional<std::int64_t> bytes) {
  return bytes ? core::size_text(*bytes) : "";
}

std::string label_of(Use use) {
  constexpr auto labels = std::to_array<std::string_view>(
      {"Heap", "Metaspace", "Code cache", "Thread stacks", "GC tables", "malloc", "Mapped files", "Other",
       "Direct buffers", "Freed, and kept", "Other processes", "Files in tmpfs"});
  const auto index = static_cast<std::size_t>(use);
  return std::string{index < labels.size() ? labels.at(index) : model::word_for(use)};
}

std::string with_count(const std::string& label, std::optional<std::int64_t> count) {
  return count ? fmt::format("{} ({})", label, *count) : label;
}

std::string rows_within_malloc(const model::Memory& memory) {
  std::string text;
  if (memory.direct_bytes) {
    text += memory_row("  " + with_count(label_of(Use::direct_buffers), memory.direct_buffers),
                       core::size_text(*memory.direct_bytes), "", size_or_blank(memory.direct_limit));
  }
  if (memory.malloc_free) text += memory_row("  " + label_of(Use::malloc_free), core::size_text(*memory.malloc_free));
  return text;
}

std::string parts_table(const model::Memory& memory) {
  if (!memory.resident) return "";
  std::string text = '\n' + memory_row("", "Resident", "Committed", "Limit");
  std::string lumps;
  for (const model::MemoryPart& part : memory.parts) {
    text += memory_row(with_count(label_of(part.name), part.name == Use::stacks ? memory.threads : std::nullopt),
                       core::size_text(part.bytes), size_or_blank(part.committed), size_or_blank(part.limit));
    if (part.name == Use::malloc || std::ranges::count(part.includes, Use::malloc) > 0)
      text += rows_within_malloc(memory);
    std::vector<std::string_view> names;
    names.reserve(part.includes.size());
    for (const Use use : part.includes) names.push_back(use == Use::malloc ? "malloc" : model::title_of(use));
    if (!names.empty())
      lumps += wrap("", fmt::format("\"{}\" includes {}.", label_of(part.name), fmt::join(names, ", ")));
  }
  return text + memory_row("Total", core::size_text(*memory.resident), "", size_or_blank(memory.limit)) + lumps;
}

std::string tracked_table(const model::Memory& memory) {
  if (memory.tracked.empty()) return "";
  std::string text = '\n' + memory_row("By the JVM's own tracking", "Committed");
  for (const model::MemoryPart& part : memory.tracked)
    text += memory_row(label_of(part.name), core::size_text(part.bytes));
  return text;
}

std::string container_table(const model::Memory& memory) {
  if (!memory.limit || (!memory.container && !memory.charged)) return "";
  const std::string title = fmt::format("\nIts container has a limit of {}.\n", core::size_text(*memory.limit));
  if (!memory.container) return title + memory_row("In use, with the page cache", size_or_blank(memory.charged));
  const model::ContainerMemory& use = *memory.container;
  const auto row = [&](std::string_view label, std::int64_t bytes) {
    return memory_row(label, core::size_text(bytes),
                      core::percent(static_cast<double>(bytes) / static_cast<double>(*memory.limit)) + '%');
  };
  return title + row("This process, without mapped files", use.own) +
         row(label_of(Use::other_processes), use.other_processes) + row(label_of(Use::tmpfs), use.tmpfs) +
         row("The kernel's own", use.kernel) + row("Page cache", use.page_cache) +
         "The page cache is no leak: the kernel takes most of it back before it kills.\n";
}

std::string growth_table(const model::Run& run, const model::Memory& memory) {
  if (!run.timeline || run.timeline->memory.size() < 2) return "";
  if (memory.growth.empty()) return "\nNothing grew by as much as 1 MiB.\n";
  std::string text =
      '\n' + memory_row("Growth in " + core::duration_text(memory.growth.front().span.ns()), "Rise", "An hour");
  for (const model::UseGrowth& growth : memory.growth) {
    text +=
        memory_row(growth.name == Use::malloc ? "The rest of malloc" : label_of(growth.name),
                   core::size_text(growth.bytes), core::size_text(growth.per_hour), growth.is_steady ? "steadily" : "");
  }
  return text;
}

}  // namespace

std::string memory_tables(const model::Run& run) {
  if (!run.memory) return "";
  return parts_table(*run.memory) + tracked_table(*run.memory) + container_table(*run.memory) +
         growth_table(run, *run.memory);
}

std::string kill_text(const model::Run& run) {
  if (run.ending != model::Ending::killed_for_memory) return "";
  return wrap("", heading(run) + ", was killed by the kernel for lack of memory.") + memory_tables(run) +
         findings_text(run, false, true) + '\n';
}

std::string memory_text(const model::Profile& profile) {
  const model::Run& run = profile.runs.empty() ? profile.total : profile.runs.front();
  std::string text = wrap("", run.memory ? run.memory->text : "The process ended before its memory was read.") + '\n';
  if (!run.diagnosis.findings.empty()) text += verdict_text(profile);
  text += wrap("", heading(run)) + memory_tables(run);
  std::string notes;
  for (const model::Warning& note : run.warnings) {
    if (model::NoteKind::traits_of(note).concerns_memory) notes += note_text(note);
  }
  return text + (notes.empty() ? "" : '\n' + notes) + findings_text(run, false);
}

}  // namespace gcmeter::output
