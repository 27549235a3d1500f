#include "sources/openj9_log/elements.hpp"

#include <expat.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>

#include "core/date.hpp"

namespace gcmeter::sources::openj9_log {
namespace {

constexpr std::size_t batch_size = 65536;
/// Far above any real figure, and far below what a sum can hold.
constexpr std::int64_t largest_figure = std::int64_t{1} << 50;

bool is_needed(std::string_view line) {
  constexpr auto needed = std::to_array<std::string_view>({"<exclusive-", "<gc-", "<mem-info", "<mem "});
  return std::ranges::any_of(needed, [line](std::string_view tag) { return line.starts_with(tag); });
}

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

std::optional<std::int64_t> parse_local_time(std::string_view timestamp) {
  std::array<char, 40> date{};
  const std::size_t size = timestamp.copy(date.data(), date.size() - 1);
  date.at(size) = 'Z';
  return core::parse_date({date.data(), size + 1});
}

TagParser::TagParser(std::function<void(const Element&)> on_element)
    : on_element_{std::move(on_element)}, parser_{XML_ParserCreate(nullptr), XML_ParserFree} {}

void TagParser::add(std::string_view line) {
  const std::size_t open = line.find('<');
  if (open == std::string_view::npos || open + 1 == line.size()) return;
  line.remove_prefix(open);
  if (line[1] < 'a' || line[1] > 'z') {
    // The next file may follow the last tag of this one directly.
    if (const std::size_t next = line.rfind('<'); next > 0) add(line.substr(next));
  } else if (line.ends_with('>')) {
    batch_.append(line.substr(0, line.size() - (line.ends_with("/>") ? 2 : 1))).append("/>\n");
    if (batch_.size() >= batch_size) flush();
  } else {
    has_lost_a_tag |= is_needed(line);
  }
}

void TagParser::flush() {
  std::string_view rest = batch_;
  if (!rest.empty()) rest.remove_prefix(parse(rest));
  // After a fault the lines go in one by one, so that many faults cost no more than few.
  while (!rest.empty()) rest.remove_prefix(parse(rest.substr(0, rest.find('\n') + 1)));
  batch_.clear();
}

std::size_t TagParser::parse(std::string_view lines) {
  constexpr std::string_view root = "<log>";
  // A new start also forgets the names that were seen.
  XML_ParserReset(parser_.get(), "UTF-8");
  XML_SetUserData(parser_.get(), this);
  XML_Parse(parser_.get(), root.data(), static_cast<int>(root.size()), 0);
  XML_SetStartElementHandler(parser_.get(), [](void* self, const char* name, const char** attributes) {
    auto& parser = *static_cast<TagParser*>(self);
    try {
      if (!parser.failure_) parser.on_element_({name, attributes});
    } catch (const std::exception&) {
      parser.failure_ = std::current_exception();
    }
  });
  const bool is_whole = XML_Parse(parser_.get(), lines.data(), static_cast<int>(lines.size()), 0) == XML_STATUS_OK;
  if (failure_) std::rethrow_exception(failure_);
  if (is_whole) return lines.size();
  const auto at =
      std::clamp<XML_Index>(XML_GetCurrentByteIndex(parser_.get()) - std::ssize(root), 0, std::ssize(lines) - 1);
  const std::size_t end = lines.find('\n', static_cast<std::size_t>(at));
  has_lost_a_tag |= is_needed(lines.substr(lines.rfind('\n', end - 1) + 1));
  return end + 1;
}

}  // namespace gcmeter::sources::openj9_log
