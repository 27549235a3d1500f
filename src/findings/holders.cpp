#include "findings/holders.hpp"

#include <fmt/format.h>

namespace gcmeter::findings {

using model::without_package;

std::string with_commas(std::int64_t number) {
  return fmt::format("{}", fmt::group_digits(number));
}

std::string field_of(const model::Holder& holder) {
  return holder.path.empty() ? "the JVM itself" : without_package(holder.path.back());
}

std::string holder_text(const model::Holder& holder) {
  using enum model::Holder::Kind;
  const std::string type = without_package(holder.type);
  if (holder.kind == finalizer_queue)
    return fmt::format("{} objects that wait for their finalizers", with_commas(holder.elements));
  const std::string field = field_of(holder);
  std::string place = field.find(' ') == std::string::npos ? '`' + field + '`' : field;
  if (holder.kind == class_loaders)
    return fmt::format("{} class loaders of the class {}, reached through {}", with_commas(holder.count), type, place);
  const std::string elements =
      holder.element.empty() ? ""
                             : fmt::format(" of {} {}", with_commas(holder.elements), without_package(holder.element));
  if (holder.count > 1) return fmt::format("{}, in {} {}{}", place, with_commas(holder.count), type, elements);
  if (holder.type.starts_with("class ")) return place;
  if (holder.element == holder.type) return fmt::format("{}, a linked list{}", place, elements);
  return fmt::format("{}, {} {}{}", place, type.find_first_of("AEIOi") == 0 ? "an" : "a", type, elements);
}

double share_of(const model::Holder& holder, const model::HeapContents& contents) {
  return static_cast<double>(holder.retained) /
         static_cast<double>(std::max<std::int64_t>(contents.reachable.value_or(0), 1));
}

std::string first_holder_text(const model::HeapContents& contents) {
  if (contents.holders.empty()) return "";
  const model::Holder& first = contents.holders.front();
  return fmt::format("{:.0f}% of the heap is kept by {}", 100 * share_of(first, contents), holder_text(first));
}

}  // namespace gcmeter::findings
