#include "jfr_writer/description.hpp"

#include <map>

#include "jfr_writer/encoder.hpp"

namespace gcmeter::jfr_writer {
namespace {

/// The ids of the types of fields and annotations.
enum Basic : std::uint8_t {
  boolean = 2,
  int32,
  int64,
  string,
  label,
  category,
  content,
  timestamp,
  timespan,
  amount,
  natural
};

Element annotation(Basic type, const std::string& value = "") {
  Element element{"annotation", {{"class", std::to_string(type)}}};
  if (!value.empty()) element.attributes.emplace_back("value", value);
  return element;
}

Element field_of(const std::string& name, Basic type, const std::string& title, std::vector<Element> annotations = {}) {
  annotations.push_back(annotation(label, title));
  return {"field", {{"name", name}, {"class", std::to_string(type)}}, std::move(annotations)};
}

void add_basic_types(std::vector<Element>& types) {
  const auto add = [&](Basic id, const char* name) -> Element& {
    return types.emplace_back(Element{"class", {{"name", name}, {"id", std::to_string(id)}}});
  };
  add(boolean, "boolean");
  add(int32, "int");
  add(int64, "long");
  add(string, "java.lang.String");
  const auto add_annotation = [&](Basic id, const char* name, std::vector<Element> children) {
    Element& type = add(id, name);
    type.attributes.emplace_back("superType", "java.lang.annotation.Annotation");
    type.children = std::move(children);
  };
  const Element value{"field", {{"name", "value"}, {"class", std::to_string(string)}}};
  Element values = value;
  values.attributes.emplace_back("dimension", "1");
  add_annotation(label, "jdk.jfr.Label", {value});
  add_annotation(category, "jdk.jfr.Category", {values});
  add_annotation(content, "jdk.jfr.ContentType", {});
  add_annotation(timestamp, "jdk.jfr.Timestamp", {value, annotation(content)});
  add_annotation(timespan, "jdk.jfr.Timespan", {value, annotation(content)});
  add_annotation(amount, "jdk.jfr.DataAmount", {value, annotation(content)});
  add_annotation(natural, "jdk.jfr.Unsigned", {annotation(content)});
}

/// Elements refer to their strings by position in a table.
class TreeEncoder {
 public:
  std::string encode(const Element& root) {
    add(root);
    std::string bytes;
    put(bytes, positions_.size());
    return bytes + strings_ + tree_;
  }

 private:
  void add(const std::string& text) {
    const auto [entry, is_new] = positions_.try_emplace(text, positions_.size());
    if (is_new) put(strings_, text);
    put(tree_, entry->second);
  }

  void add(const Element& element) {
    add(element.name);
    put(tree_, element.attributes.size());
    for (const auto& [key, value] : element.attributes) {
      add(key);
      add(value);
    }
    put(tree_, element.children.size());
    for (const Element& child : element.children) add(child);
  }

  std::map<std::string, std::size_t> positions_;
  std::string strings_;
  std::string tree_;
};

}  // namespace

Element field(const std::string& name, Holds holds, const std::string& title) {
  switch (holds) {
    case Holds::flag:
      return field_of(name, boolean, title);
    case Holds::small_number:
      return field_of(name, int32, title);
    case Holds::id:
      return field_of(name, int32, title, {annotation(natural)});
    case Holds::bytes:
      return field_of(name, int64, title, {annotation(amount, "BYTES")});
    case Holds::time:
      return field_of(name, int64, title, {annotation(timespan, "TICKS")});
    case Holds::text:
      return field_of(name, string, title);
    default:
      break;
  }
  Element numbers = field_of(name, int64, title);
  if (holds == Holds::times_in_us) numbers.attributes.emplace_back("dimension", "1");
  return numbers;
}

Element event_type(std::uint64_t id, const std::string& name, const std::string& title, std::vector<Element> fields) {
  fields.insert(fields.begin(), field_of("startTime", int64, "Start Time", {annotation(timestamp, "TICKS")}));
  fields.push_back(annotation(label, title));
  fields.push_back({"annotation", {{"class", std::to_string(category)}, {"value-0", "gcmeter"}}});
  return {"class", {{"name", name}, {"id", std::to_string(id)}, {"superType", "jdk.jfr.Event"}}, std::move(fields)};
}

std::string metadata_event(const std::vector<Element>& event_types) {
  Element types{"metadata"};
  add_basic_types(types.children);
  types.children.insert(types.children.end(), event_types.begin(), event_types.end());
  const Element root{"root", {}, {types, {"region", {{"locale", "en_US"}, {"gmtOffset", "0"}}}}};

  std::string bytes;
  // Its start, its duration and its id follow the type.
  for (const std::uint64_t value : {formats::jfr::metadata_type, std::uint64_t{0}, std::uint64_t{0}, std::uint64_t{1}})
    put(bytes, value);
  bytes += TreeEncoder{}.encode(root);
  finish_event(bytes, 0);
  return bytes;
}

}  // namespace gcmeter::jfr_writer
