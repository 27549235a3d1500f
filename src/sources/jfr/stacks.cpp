#include "sources/jfr/stacks.hpp"

#include <algorithm>
#include <array>
#include <string_view>
#include <utility>

#include "model/heap_contents.hpp"

namespace gcmeter::sources::jfr {
namespace {

constexpr std::size_t deepest_stack = 128;
/// Past this, the further stacks of a chunk keep only their innermost frame.
constexpr std::size_t most_decoded_bytes = 256 << 20;
constexpr std::size_t longest_symbol = 300;

bool is_key(const Field& field, std::string_view name) {
  return field.name == name && field.is_pooled && !field.is_array && field.type != nullptr;
}

}  // namespace

bool Stacks::keeps(const Type& type) {
  return type.name == "jdk.types.StackTrace" || type.name == "jdk.types.Method" || type.name == "java.lang.Class" ||
         type.name == "jdk.types.Symbol" || type.name == "jdk.types.OldObject" || type.name == "jdk.types.Reference" ||
         type.name == "jdk.types.OldObjectField";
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
    if ((field.name != "string" && field.name != "name") || field.is_pooled) return;
    text = read_text(at).text.substr(0, longest_symbol);
    std::ranges::replace(text, '\n', ' ');
  });
}

const std::string& Stacks::class_name(const Type& type, std::uint64_t key) {
  return text_of(type, key, [&](const Field& field, Cursor at, std::string& name) {
    if (is_key(field, "name")) name = model::class_as_in_source(symbol(*field.type, at.integer()));
    // A sampled object names its class.
    if (is_key(field, "type") && field.type->name == "java.lang.Class" && type.name != field.type->name)
      name = class_name(*field.type, at.integer());
  });
}

std::optional<Stacks::Link> Stacks::follow(const Link& from, std::string_view name) const {
  const auto pool = entries_.find(from.type);
  if (pool == entries_.end() || !pool->second.contains(from.key)) return std::nullopt;
  Cursor cursor = pool->second.at(from.key).value;
  for (const Field& field : from.type->fields) {
    if (is_key(field, name)) return Link{field.type, cursor.integer()};
    skip_field(cursor, field);
  }
  return std::nullopt;
}

std::string Stacks::referrers(const Type& object, std::uint64_t key) {
  constexpr int longest_chain = 256;
  std::string steps;
  std::optional<Link> next{{&object, key}};
  for (int count = 0; next && count < longest_chain; ++count) {
    const auto reference = follow(*next, "referrer");
    next = reference ? follow(*reference, "object") : std::nullopt;
    const auto field = reference ? follow(*reference, "field") : std::nullopt;
    if (!next || !field) continue;
    const std::string& type = class_name(*next->type, next->key);
    const std::string& name = symbol(*field->type, field->key);
    if (name.empty() || model::is_collection_class(type)) continue;
    // The owner of a static field is a class, whose name is in its description alone.
    const std::string owner = type == "java.lang.Class" ? described_class(*next) : type;
    steps.insert(0, fmt::format("{}.{}\n", owner, name));
  }
  return steps;
}

std::string Stacks::described_class(const Link& object) const {
  constexpr std::string_view label = "Class Name: ";
  Cursor cursor = entries_.at(object.type).at(object.key).value;
  for (const Field& field : object.type->fields) {
    const std::string text = field.name == "description" && !field.is_pooled ? read_text(cursor).text : "";
    if (text.starts_with(label))
      return text.substr(label.size(), std::min(longest_symbol, text.find('\n') - label.size()));
    if (field.name == "description") break;
    skip_field(cursor, field);
  }
  return "java.lang.Class";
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
