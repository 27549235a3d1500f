#include "model/heap_contents.hpp"

#include <algorithm>
#include <array>

namespace gcmeter::model {

std::string class_as_in_source(std::string name) {
  constexpr std::string_view letters = "BCDFIJSZ";
  constexpr auto primitives =
      std::to_array<std::string_view>({"byte", "char", "double", "float", "int", "long", "short", "boolean"});
  // The name of a hidden class ends in its address, after a slash or a plus.
  const std::size_t address = std::min(name.find("/0x"), name.find("+0x"));
  std::ranges::replace(name, '/', '.');
  if (address != std::string::npos) name[address] = '/';
  const std::size_t dimensions = std::min(name.find_first_not_of('['), name.size());
  if (dimensions == 0) return name;
  name.erase(0, dimensions);
  if (name.size() == 1 && letters.find(name[0]) != std::string_view::npos) name = primitives.at(letters.find(name[0]));
  if (name.starts_with('L') && name.ends_with(';')) name = name.substr(1, name.size() - 2);
  for (std::size_t i = 0; i < dimensions; ++i) name += "[]";
  return name;
}

bool is_collection_class(std::string_view type) {
  constexpr auto packages = std::to_array<std::string_view>(
      {"java.util.", "java.util.concurrent.", "java.util.concurrent.atomic.", "java.lang.ThreadLocal$"});
  constexpr auto others = std::to_array<std::string_view>({"Executor", "Timer", "Future"});
  const auto has = [type](std::string_view word) { return type.find(word) != std::string_view::npos; };
  if (type.ends_with("[]") || type.starts_with("scala.collection.") || type.starts_with("com.google.common.collect."))
    return true;
  return std::ranges::any_of(packages,
                             [type](std::string_view package) {
                               return type.starts_with(package) &&
                                      type.find('.', package.size()) == std::string_view::npos;
                             }) &&
         (std::ranges::none_of(others, has) || has("Queue"));
}

std::string without_package(std::string_view name) {
  if (name.find(' ') != std::string_view::npos) return std::string{name};
  std::string_view rest = name;
  while (!rest.empty() && rest.front() >= 'a' && rest.front() <= 'z' && rest.find('.') != std::string_view::npos)
    rest.remove_prefix(rest.find('.') + 1);
  return std::string{rest.empty() || (rest.front() >= 'a' && rest.front() <= 'z') ? name : rest};
}

}  // namespace gcmeter::model
