#include "sources/jfr/types.hpp"

#include <boost/locale/encoding_utf.hpp>

#include <algorithm>
#include <array>

#include "core/parse.hpp"
#include "formats/jfr.hpp"

namespace gcmeter::sources::jfr {
namespace {

using Encoding = formats::jfr::StringEncoding;
using enum Type::Shape;

constexpr int deepest_types = 16;
constexpr std::size_t most_elements = 1'000'000;

struct Element {
  std::string_view name;
  std::vector<std::pair<std::string_view, std::string_view>> attributes{};
  std::vector<Element> children{};

  std::string_view attribute(std::string_view key) const {
    const auto found = std::ranges::find(attributes, key, [](const auto& pair) { return pair.first; });
    return found == attributes.end() ? std::string_view{} : found->second;
  }
  std::uint64_t number(std::string_view key) const {
    return core::to_integer<std::uint64_t>(attribute(key)).value_or(0);
  }
};

class TreeReader {
 public:
  explicit TreeReader(Cursor cursor) : cursor_{cursor} {
    const std::size_t count = cursor_.count();
    if (count > most_elements) throw Damage{"its metadata has too many strings"};
    while (strings_.size() < count) strings_.push_back(read_text(cursor_).text);
  }

  Element element(int depth = 0) {
    if (depth == deepest_types) throw Damage{"its metadata nests too deep"};
    Element result{string()};
    for (std::size_t count = cursor_.count(); count > 0; --count) {
      const std::string_view key = string();
      result.attributes.emplace_back(key, string());
    }
    for (std::size_t count = cursor_.count(); count > 0; --count) result.children.push_back(element(depth + 1));
    return result;
  }

 private:
  std::string_view string() {
    const std::uint64_t index = cursor_.integer(4);
    if (index >= strings_.size() || ++uses_ > most_elements) throw Damage{"its metadata is damaged"};
    return strings_[index];
  }

  Cursor cursor_;
  std::vector<std::string> strings_;
  std::size_t uses_ = 0;
};

Type type_of(const Element& element) {
  struct Basic {
    std::string_view name;
    Type::Shape shape;
    std::size_t width;
  };
  constexpr auto basics = std::to_array<Basic>({{"boolean", fixed, 1},
                                                {"byte", fixed, 1},
                                                {"float", fixed, 4},
                                                {"double", fixed, 8},
                                                {"char", integer, 2},
                                                {"short", integer, 2},
                                                {"int", integer, 4},
                                                {"long", integer, 8},
                                                {"java.lang.String", text, 0}});
  const std::string_view name = element.attribute("name").substr(0, 200);
  const auto* const basic = std::ranges::find(basics, name, &Basic::name);
  if (basic == basics.end()) return {element.number("id"), std::string{name}};
  return {element.number("id"), std::string{name}, basic->shape, basic->width};
}

std::int64_t unit_of(const Element& field) {
  for (const Element& annotation : field.children) {
    const std::string_view value = annotation.attribute("value");
    if (value == "NANOSECONDS") return 1;
    if (value == "MICROSECONDS") return 1'000;
    if (value == "MILLISECONDS") return 1'000'000;
  }
  return 0;
}

}  // namespace

Text read_text(Cursor& cursor) {
  Text result;
  const auto encoding = static_cast<Encoding>(cursor.big_endian(1));
  if (encoding == Encoding::pooled) result.key = cursor.integer();
  if (encoding == Encoding::utf8) result.text = cursor.take(cursor.count());
  if (encoding == Encoding::utf16 || encoding == Encoding::latin1) {
    std::u16string characters(cursor.count(), u'\0');
    for (char16_t& each : characters)
      each = static_cast<char16_t>(encoding == Encoding::utf16 ? cursor.integer(2) : cursor.big_endian(1));
    result.text = boost::locale::conv::utf_to_utf<char>(characters);
  }
  if (encoding > Encoding::latin1) throw Damage{"a string has an unknown encoding"};
  return result;
}

Types::Types(Cursor cursor) {
  TreeReader reader{cursor};
  const Element root = reader.element();
  const auto metadata = std::ranges::find(root.children, "metadata", &Element::name);
  if (metadata == root.children.end()) throw Damage{"its metadata describes no types"};
  for (const Element& element : metadata->children) types_.try_emplace(element.number("id"), type_of(element));
  for (const Element& element : metadata->children) {
    Type& type = types_.at(element.number("id"));
    for (const Element& field : element.children) {
      if (field.name != "field") continue;
      type.fields.push_back({std::string{field.attribute("name").substr(0, 200)}, find(field.number("class")),
                             field.number("dimension") > 0, field.attribute("constantPool") == "true", unit_of(field)});
    }
  }
}

void skip_value(Cursor& cursor, const Type& type, int depth) {
  switch (type.shape) {
    case fixed:
      cursor.take(type.width);
      break;
    case integer:
      cursor.integer(type.width);
      break;
    case text:
      if (!take_utf8(cursor)) read_text(cursor);
      break;
    case record:
      // A value that took no bytes could be repeated without end.
      if (depth == deepest_types || type.fields.empty()) throw Damage{"a type is empty or nests too deep"};
      for (const Field& field : type.fields) skip_field(cursor, field, depth + 1);
  }
}

void skip_field(Cursor& cursor, const Field& field, int depth) {
  if (!field.type) throw Damage{"a field has no type"};
  for (std::size_t count = field.is_array ? cursor.count() : 1; count > 0; --count) {
    if (field.is_pooled) {
      cursor.integer();
    } else {
      skip_value(cursor, *field.type, depth);
    }
  }
}

}  // namespace gcmeter::sources::jfr
