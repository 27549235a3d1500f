#include "sources/histogram/histogram.hpp"

#include "core/parse.hpp"
#include "model/result.hpp"
#include "sources/text/gc_text.hpp"

namespace gcmeter::sources::histogram {
namespace {

constexpr std::string_view heading = "#instances";
constexpr std::size_t most_classes = 1'000'000;
constexpr std::size_t longest_class_name = 300;

//    1:         12345        4567890  [B (java.base@17.0.15)
std::optional<model::ClassSize> row_in(std::string_view line) {
  constexpr std::int64_t most = std::int64_t{1} << 42;
  const std::string_view rank = core::take_word(line);
  if (!rank.ends_with(':') || !core::to_integer(rank.substr(0, rank.size() - 1))) return std::nullopt;
  const std::int64_t count = core::to_integer(core::take_word(line)).value_or(-1);
  const std::int64_t bytes = core::to_integer(core::take_word(line)).value_or(-1);
  const std::string_view name = core::take_word(line).substr(0, longest_class_name);
  if (count < 0 || bytes < 0 || count > most || bytes > most || name.empty()) return std::nullopt;
  return model::ClassSize{model::class_as_in_source(std::string{name}), count, bytes};
}

}  // namespace

void Lines::close(bool is_whole) {
  std::optional<model::HeapContents> done = std::exchange(open_, std::nullopt);
  if (!done || done->classes.empty() || (has_garbage_ && !kept_have_garbage_)) return;
  if (std::exchange(kept_have_garbage_, has_garbage_) != has_garbage_) kept_.clear();
  done->is_partial = !is_whole;
  done->snapshots = {{.bytes = done->bytes}};
  if (kept_.size() == 2) kept_.pop_back();
  kept_.push_back(std::move(*done));
}

bool Lines::take(std::string_view line) {
  if (line.find(heading) != std::string_view::npos) {
    close(false);
    open_.emplace();
    return true;
  }
  if (!open_) return false;
  if (auto row = open_->classes.size() < most_classes ? row_in(line) : std::nullopt) {
    open_->objects += row->count;
    open_->bytes += row->bytes;
    open_->classes.push_back(std::move(*row));
    return true;
  }
  const std::string_view first = core::take_word(line);
  const bool is_total = first == "Total" && core::to_integer(core::take_word(line)).has_value();
  // Rows may have been left out, as by `grep`.
  if (is_total) close(core::to_integer(core::take_word(line)) == open_->bytes);
  return is_total || first.starts_with("-----");
}

std::vector<model::HeapContents> Lines::finish() {
  close(false);
  return std::move(kept_);
}

bool fits(std::string_view head) {
  const std::size_t at = head.find(heading);
  return at != std::string_view::npos && head.substr(0, at).find('[') == std::string_view::npos &&
         !has_gc_text(head.substr(0, at));
}

std::vector<model::HeapContents> read(input::Stream& stream) {
  constexpr std::size_t longest_line = 65536;
  Lines lines;
  for (std::string_view rest = stream.peek(longest_line); !rest.empty(); rest = stream.peek(longest_line)) {
    const std::string_view line = rest.substr(0, rest.find('\n'));
    stream.skip(std::min(line.size() + 1, rest.size()));
    lines.add(line.substr(0, line.find_last_not_of(" \t\r") + 1));
  }
  std::vector<model::HeapContents> found = lines.finish();
  if (found.empty()) throw InputError{"it has the heading of a class histogram, and no rows"};
  return found;
}

}  // namespace gcmeter::sources::histogram
