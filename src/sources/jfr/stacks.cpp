#include "sources/jfr/stacks.hpp"

#include <algorithm>
#include <array>
#include <string_view>
#include <utility>

namespace gcmeter::sources::jfr {
namespace {

constexpr std::size_t deepest_stack = 128;
/// Past this, the further stacks of a chunk keep only their innermost frame.
constexpr std::size_t most_decoded_bytes = 256 << 20;
constexpr std::size_t longest_symbol = 300;

/// From the JVM's own notation, such as "[[B" or "[Ljava/lang/String;".
std::string as_in_source(std::string name) {
  constexpr auto primitives = std::to_array<std::pair<std::string_view, std::string_view>>({{"B", "byte"},
                                                                                            {"C", "char"},
                                                                                            {"D", "double"},
                                                                                            {"F", "float"},
                                                                                            {"I", "int"},
                                                                                            {"J", "long"},
                                                                                            {"S", "short"},
                                                                                            {"Z", "boolean"}});
  std::ranges::replace(name, '/', '.');
  const std::size_t dimensions = std::min(name.find_first_not_of('['), name.size());
  if (dimensions == 0) return name;
  name.erase(0, dimensions);
  for (const auto& [letter, word] : primitives) {
    if (name == letter) name = word;
  }
  if (name.starts_with('L') && name.ends_with(';')) name = name.substr(1, name.size() - 2);
  for (std::size_t i = 0; i < dimensions; ++i) name += "[]";
  return name;
}

bool is_key(const Field& field, std::string_view name) {
  return field.name == name && field.is_pooled && !field.is_array && field.type != nullptr;
}

}  // namespace

bool Stacks::keeps(const Type& type) {
  return type.name == "jdk.types.StackTrace" || type.name == "jdk.types.Method" || type.name == "java.lang.Class" ||
         type.name == "jdk.types.Symbol" || type.name == "jdk.types.OldObject";
}

template <class Visit>
const std::string& Stacks::text_of(const Type& type, std::uint64_t key, const Visit& visit) {
  static const std::string unknown;
  const auto pool = entries_.find(&type);
  if (pool == entries_.end()) return unknown;
  const auto entry = pool->second.find(key);
  if (entry == pool->second.end()) return unknown;
  if (const auto& known = entry->second.text) return *known;
  // It is set first, so that an entry which leads back to itself ends there.
  std::string& result = entry->second.text.emplace();
  std::string text;
  Cursor cursor = entry->second.value;
  for (const Field& field : type.fields) {
    visit(field, cursor, text);
    skip_field(cursor, field);
  }
  decoded_bytes_ += text.size();
  return result = std::move(text);
}

const std::string& Stacks::symbol(const Type& type, std::uint64_t key) {
  return text_of(type, key, [](const Field& field, Cursor at, std::string& text) {
    if (field.name != "string" || field.is_pooled) return;
    text = read_text(at).text.substr(0, longest_symbol);
    std::ranges::replace(text, '\n', ' ');
  });
}

const std::string& Stacks::class_name(const Type& type, std::uint64_t key) {
  return text_of(type, key, [&](const Field& field, Cursor at, std::string& name) {
    if (is_key(field, "name")) name = as_in_source(symbol(*field.type, at.integer()));
    // A sampled object names its class.
    if (is_key(field, "type") && field.type->name == "java.lang.Class" && type.name != field.type->name)
      name = class_name(*field.type, at.integer());
  });
}

const std::string& Stacks::method(const Type& type, std::uint64_t key) {
  return text_of(type, key, [&](const Field& field, Cursor at, std::string& name) {
    if (is_key(field, "type")) name.insert(0, class_name(*field.type, at.integer()));
    if (is_key(field, "name")) name.append(".").append(symbol(*field.type, at.integer()));
    if (field.name == "hidden" && at.big_endian(1) != 0) name.clear();
  });
}

const std::string& Stacks::frames(const Type& trace, std::uint64_t key) {
  return text_of(trace, key, [&](const Field& list, Cursor at, std::string& lines) {
    if (list.name != "frames" || !list.is_array || list.is_pooled || !list.type) return;
    const std::size_t most = decoded_bytes_ < most_decoded_bytes ? deepest_stack : 1;
    for (std::size_t left = std::min(at.count(), most); left > 0; --left) {
      for (const Field& field : list.type->fields) {
        if (is_key(field, "method")) {
          const std::string& name = method(*field.type, Cursor{at}.integer());
          if (!name.empty()) lines.append(name) += '\n';
        }
        skip_field(at, field);
      }
    }
  });
}

}  // namespace gcmeter::sources::jfr
