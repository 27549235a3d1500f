#include "sources/jfr/stacks.hpp"

#include <algorithm>
#include <array>
#include <string_view>
#include <utility>

namespace gcmeter::sources::jfr {
namespace {

constexpr std::size_t deepest_stack = 128;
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
void Stacks::for_each_field(const Type& type, std::uint64_t key, const Visit& visit) const {
  const auto pool = entries_.find(&type);
  if (pool == entries_.end()) return;
  const auto entry = pool->second.find(key);
  if (entry == pool->second.end()) return;
  Cursor cursor = entry->second;
  for (const Field& field : type.fields) {
    visit(field, cursor);
    skip_field(cursor, field);
  }
}

std::string Stacks::symbol(const Type& type, std::uint64_t key) const {
  std::string text;
  for_each_field(type, key, [&text](const Field& field, Cursor at) {
    if (field.name == "string" && !field.is_pooled) text = read_text(at).text.substr(0, longest_symbol);
  });
  return text;
}

std::string Stacks::class_name(const Type& type, std::uint64_t key) const {
  std::string name;
  for_each_field(type, key, [&](const Field& field, Cursor at) {
    if (is_key(field, "name")) name = as_in_source(symbol(*field.type, at.integer()));
    // A sampled object names its class.
    if (is_key(field, "type") && field.type->name == "java.lang.Class" && type.name != field.type->name)
      name = class_name(*field.type, at.integer());
  });
  return name;
}

std::string Stacks::method(const Type& type, std::uint64_t key) const {
  std::string owner;
  std::string name;
  for_each_field(type, key, [&](const Field& field, Cursor at) {
    if (is_key(field, "type")) owner = class_name(*field.type, at.integer());
    if (is_key(field, "name")) name = symbol(*field.type, at.integer());
  });
  return name.empty() ? "?" : owner + '.' + name;
}

std::vector<std::string> Stacks::frames(const Type& trace, std::uint64_t key) const {
  std::vector<std::string> methods;
  for_each_field(trace, key, [&](const Field& list, Cursor at) {
    if (list.name != "frames" || !list.is_array || list.is_pooled || !list.type) return;
    for (std::size_t left = std::min(at.count(), deepest_stack); left > 0; --left) {
      for (const Field& field : list.type->fields) {
        if (is_key(field, "method")) methods.push_back(method(*field.type, Cursor{at}.integer()));
        skip_field(at, field);
      }
    }
  });
  return methods;
}

}  // namespace gcmeter::sources::jfr
