#include "sources/openj9_log/elements.hpp"

#include <expat.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <exception>
#include <memory>
#include <string>

#include "core/date.hpp"
#include "model/result.hpp"
#include "sources/text/lines.hpp"

namespace gcmeter::sources::openj9_log {
namespace {

constexpr std::size_t batch_size = 65536;
/// Far above any real figure, and far below what a sum can hold.
constexpr std::int64_t largest_figure = std::int64_t{1} << 50;

/// The JVM writes one tag on a line. The parser gets each as an empty element, so none depends on another.
class TagParser {
 public:
  explicit TagParser(const std::function<bool(const Element&)>& on_element) : on_element_{on_element} {}

  void add(std::string_view line) {
    const std::size_t open = line.find('<');
    if (open == std::string_view::npos || open + 1 == line.size()) return;
    line.remove_prefix(open);
    if (line[1] < 'a' || line[1] > 'z') {
      // The next file may follow the last tag of this one directly.
      if (const std::size_t next = line.rfind('<'); next > 0) add(line.substr(next));
      return;
    }
    if (!line.ends_with('>')) return count_as_broken(line);
    batch_.append(line.substr(0, line.size() - (line.ends_with("/>") ? 2 : 1))).append("/>\n");
    if (batch_.size() >= batch_size) flush();
  }

  void flush() {
    for (std::string_view rest = batch_; !rest.empty() && goes_on_;) {
      // After a fault the lines go in one by one, so that many faults cost no more than few.
      const std::string_view part = has_failed_ ? rest.substr(0, rest.find('\n') + 1) : rest;
      rest.remove_prefix(parse(part));
    }
    has_failed_ = false;
    batch_.clear();
  }

  bool goes_on() const { return goes_on_; }
  std::int64_t broken() const { return broken_; }

 private:
  /// Returns how much of it is done with.
  std::size_t parse(std::string_view lines) {
    constexpr std::string_view root = "<log>";
    // A new start also forgets the names that were seen.
    XML_ParserReset(parser_.get(), "UTF-8");
    XML_SetUserData(parser_.get(), this);
    XML_Parse(parser_.get(), root.data(), static_cast<int>(root.size()), 0);
    XML_SetStartElementHandler(parser_.get(), on_start);
    const bool is_whole = XML_Parse(parser_.get(), lines.data(), static_cast<int>(lines.size()), 0) == XML_STATUS_OK;
    if (failure_) std::rethrow_exception(failure_);
    if (is_whole) return lines.size();
    const auto at =
        std::clamp<XML_Index>(XML_GetCurrentByteIndex(parser_.get()) - std::ssize(root), 0, std::ssize(lines) - 1);
    has_failed_ = true;
    const std::size_t end = lines.find('\n', static_cast<std::size_t>(at));
    count_as_broken(lines.substr(lines.rfind('\n', end - 1) + 1));
    return end + 1;
  }

  void count_as_broken(std::string_view line) {
    constexpr auto needed = std::to_array<std::string_view>({"<exclusive-", "<gc-", "<mem-info", "<mem "});
    if (std::ranges::any_of(needed, [line](std::string_view tag) { return line.starts_with(tag); })) ++broken_;
  }

  static void on_start(void* self, const char* name, const char** attributes) {
    auto& parser = *static_cast<TagParser*>(self);
    try {
      parser.goes_on_ = parser.goes_on_ && parser.on_element_({name, attributes});
    } catch (const std::exception&) {
      parser.failure_ = std::current_exception();
      parser.goes_on_ = false;
    }
  }

  const std::function<bool(const Element&)>& on_element_;
  std::unique_ptr<XML_ParserStruct, decltype(&XML_ParserFree)> parser_{XML_ParserCreate(nullptr), XML_ParserFree};
  std::string batch_;
  std::exception_ptr failure_;
  bool goes_on_ = true;
  bool has_failed_ = false;
  std::int64_t broken_ = 0;
};

}  // namespace

std::string_view Element::text(std::string_view attribute) const {
  for (const char* const* pair = attributes_; *pair != nullptr; pair += 2) {
    if (**pair == attribute[0] && *pair == attribute) return pair[1];
  }
  return {};
}

std::optional<std::int64_t> Element::number(std::string_view attribute) const {
  std::string_view digits = text(attribute);
  const bool is_hex = digits.starts_with("0x");
  digits.remove_prefix(is_hex ? 2 : 0);
  std::int64_t value = -1;
  const auto* const end = std::from_chars(digits.begin(), digits.end(), value, is_hex ? 16 : 10).ptr;
  return end == digits.end() && value >= 0 && value < largest_figure ? std::optional{value} : std::nullopt;
}

std::optional<WallTime> Element::milliseconds(std::string_view attribute) const {
  const std::string_view digits = text(attribute);
  double value = -1;
  const auto* const end = std::from_chars(digits.begin(), digits.end(), value).ptr;
  if (end == digits.end() && value >= 0 && value * 1e3 < largest_figure / 1e3)
    return WallTime::from_ns(std::llround(value * 1e6));
  return std::nullopt;
}

std::optional<std::int64_t> Element::local_time() const {
  std::array<char, 40> date{};
  const std::size_t size = text("timestamp").copy(date.data(), date.size() - 1);
  date.at(size) = 'Z';
  return core::parse_date({date.data(), size + 1});
}

std::int64_t read_elements(input::Stream& stream, const std::function<bool(const Element&)>& on_element) {
  Lines lines{stream, Lines::From::start, Lines::Content::xml};
  TagParser parser{on_element};
  while (const auto line = parser.goes_on() ? lines.next() : std::nullopt) {
    if (!lines.was_cut() || line->ends_with('>')) parser.add(*line);
  }
  parser.flush();
  return parser.broken();
}

}  // namespace gcmeter::sources::openj9_log
