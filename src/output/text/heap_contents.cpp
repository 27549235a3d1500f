#include <fmt/format.h>

#include "core/text.hpp"
#include "output/text/sections.hpp"
#include "output/text/words.hpp"

namespace gcmeter::output {
namespace {

std::string contents_row(std::string_view name, std::string_view count, std::string_view size, std::string_view last) {
  constexpr std::size_t columns = 46;
  const std::string line =
      fmt::format("{} {:>11} {:>10} {:>10}",
                  core::align_left(core::shorten_start(core::printable(name), columns), columns), count, size, last);
  return line.substr(0, line.find_last_not_of(' ') + 1) + '\n';
}

std::string signed_size(std::optional<std::int64_t> bytes) {
  return bytes ? (*bytes < 0 ? '-' : '+') + core::size_text(std::abs(*bytes)) : "-";
}

std::string path_lines(const std::vector<std::string>& path) {
  std::string text;
  for (const std::string& step : path)
    text += fmt::format("  {} {}\n", text.empty() ? "from" : "  ->", core::printable(step));
  return text;
}

std::string holders_text(const model::HeapContents& contents, std::size_t rows) {
  if (contents.holders.empty()) return "";
  const bool has_growth = contents.holders.front().growth.has_value();
  std::string text = '\n' + contents_row("Holders", "Count", "Retained", has_growth ? "Growth" : "Share");
  for (const model::Holder& holder : std::span{contents.holders}.first(std::min(rows, contents.holders.size()))) {
    const double share =
        static_cast<double>(holder.retained) / static_cast<double>(contents.reachable.value_or(contents.bytes));
    text += contents_row(holder.type, std::to_string(holder.count), core::size_text(holder.retained),
                         has_growth ? signed_size(holder.growth) : core::percent(share) + '%');
    text += path_lines(holder.path);
    if (!holder.element.empty())
      text += fmt::format("  with {} {}\n", holder.elements, core::printable(holder.element));
  }
  return text;
}

std::string classes_text(const model::HeapContents& contents, std::size_t rows) {
  std::vector<model::ClassSize> classes = contents.classes;
  const bool has_growth = contents.snapshots.size() > 1;
  if (has_growth) std::ranges::stable_sort(classes, std::greater{}, &model::ClassSize::growth);
  std::string text = '\n' + contents_row("Classes", "Count", "Size", has_growth ? "Growth" : "");
  for (const model::ClassSize& each : std::span{classes}.first(std::min(rows, classes.size())))
    text += contents_row(each.type, std::to_string(each.count), core::size_text(each.bytes),
                         has_growth ? signed_size(each.growth) : "");
  return text;
}

std::string failed_thread_text(const model::FailedThread& thread, std::size_t rows) {
  std::string text = '\n' + wrap("", fmt::format("The thread \"{}\" got the OutOfMemoryError", thread.name));
  for (const std::string& method : std::span{thread.stack}.first(std::min(rows, thread.stack.size())))
    text += "  at " + core::printable(method) + '\n';
  return text;
}

std::string leak_paths_text(const std::vector<model::LeakPath>& paths, std::size_t rows) {
  std::string text;
  for (const model::LeakPath& shared : std::span{paths}.first(std::min(rows, paths.size())))
    text += fmt::format("\n{} still kept\n", counted(shared.samples, "sampled object")) + path_lines(shared.path);
  return text;
}

}  // namespace

std::string contents_text(const model::Run& run, bool all) {
  std::string paths = leak_paths_text(run.samples.leak_paths, all ? 5 : 2);
  if (!run.contents) return paths;
  const model::HeapContents& contents = *run.contents;
  std::string sizes = fmt::format("{}{} in {}", contents.is_partial ? "at least " : "", core::size_text(contents.bytes),
                                  counted(contents.objects, "object"));
  if (contents.reachable) sizes += ", of which " + core::size_text(*contents.reachable) + " are strongly reachable";
  std::string text = fact("Heap holds", sizes);
  if (contents.layout && all) text += fact("Layout", *contents.layout);
  text += holders_text(contents, all ? 20 : 3) + classes_text(contents, all ? 50 : 8);
  if (contents.failed_thread) text += failed_thread_text(*contents.failed_thread, all ? 64 : 8);
  return text + paths;
}

}  // namespace gcmeter::output
