#include "describe/schema.hpp"

#include <boost/core/demangle.hpp>
#include <nlohmann/json.hpp>

#include <map>

#include "model/document.hpp"
#include "model/vocabulary.hpp"

namespace gcmeter::describe {
namespace {

using Json = nlohmann::ordered_json;

/// A type of the model, as both languages need it.
struct Shape {
  enum class Form : std::uint8_t { plain, list, named, record };

  Form form = Form::plain;
  std::string name{};  ///< A record's, or that of a plain type in JSON Schema.
  Json limits = Json::object();
  bool may_be_null = false;
  std::vector<Shape> item{};
};

struct Property {
  model::Field field;
  Shape shape;
};
using Records = std::map<std::string, std::vector<Property>>;

/// "StopPause" for `model::Stop::Pause`.
template <class T>
std::string name_of() {
  std::string name = boost::core::demangle(typeid(T).name());
  std::erase(name, ':');
  return name.substr(name.find_first_not_of("abcdefghijklmnopqrstuvwxyz"));
}

template <class T>
Shape plain_shape() {
  if constexpr (std::is_enum_v<T>) {
    // The list is open, since a later release may add a word.
    return {.name = "string", .limits = {{"examples", model::words_for(T{})}}};
  } else if constexpr (std::is_same_v<T, std::chrono::system_clock::time_point>) {
    return {.name = "string", .limits = {{"format", "date-time"}}};
  } else if constexpr (std::is_same_v<T, std::string> || std::is_same_v<T, bool>) {
    return {.name = std::is_same_v<T, bool> ? "boolean" : "string"};
  } else if constexpr (std::is_same_v<T, model::Fact>) {
    return {};
  } else {
    return {.name = std::is_same_v<T, double> ? "number" : "integer", .limits = {{"minimum", 0}}};
  }
}

template <class T>
Shape shape_of(Records& records) {
  if constexpr (model::is_optional<T>) {
    Shape shape = shape_of<typename T::value_type>(records);
    shape.may_be_null = true;
    return shape;
  } else if constexpr (model::is_named<T>) {
    return {.form = Shape::Form::named, .item = {shape_of<typename T::value_type::second_type>(records)}};
  } else if constexpr (model::is_list<T>) {
    return {.form = Shape::Form::list, .item = {shape_of<typename T::value_type>(records)}};
  } else if constexpr (model::Record<T>) {
    std::vector<Property> properties;
    T blank{};
    model::for_each_value(blank, [&]<class Member>(Member& /*value*/, const model::Field& field) {
      properties.push_back({field, shape_of<Member>(records)});
      if (field.presence == model::Presence::if_set) properties.back().shape.may_be_null = false;
    });
    records[name_of<T>()] = std::move(properties);
    return {.form = Shape::Form::record, .name = name_of<T>()};
  } else {
    return plain_shape<T>();
  }
}

Records all_records() {
  Records records;
  shape_of<model::ProfileDocument>(records);
  return records;
}

Json schema_of(const Shape& shape) {
  Json schema = Json::object();
  if (shape.form == Shape::Form::record) {
    if (shape.name == "Run") return {{"type", "object"}, {"$ref", "#/$defs/figures"}};
    schema["$ref"] = "#/$defs/" + shape.name;
    return shape.may_be_null ? Json{{"anyOf", {schema, Json{{"type", "null"}}}}} : schema;
  }
  const bool is_list = shape.form == Shape::Form::list;
  std::string type = shape.name;
  if (shape.form != Shape::Form::plain) type = is_list ? "array" : "object";
  if (type.empty()) return {{"type", Json::array({"number", "string"})}};
  schema["type"] = shape.may_be_null ? Json::array({type, "null"}) : Json(type);
  schema.update(shape.limits);
  if (shape.form != Shape::Form::plain)
    schema[is_list ? "items" : "additionalProperties"] = schema_of(shape.item.front());
  return schema;
}

void add_property(Json& object, const Property& property) {
  const std::string key{property.field.key};
  if (property.field.presence == model::Presence::always) object["required"].push_back(key);
  Json& schema = object["properties"][key];
  if (!property.field.help.empty()) schema["description"] = property.field.help;
  schema.update(schema_of(property.shape));
}

bool has_key(const std::vector<Property>& properties, std::string_view key) {
  return std::ranges::any_of(properties, [key](const Property& property) { return property.field.key == key; });
}

std::string typescript_of(const Shape& shape) {
  std::string type = shape.name == "integer" ? "number" : shape.name;
  if (shape.form == Shape::Form::list) type = typescript_of(shape.item.front()) + "[]";
  if (shape.form == Shape::Form::named) type = "Record<string, " + typescript_of(shape.item.front()) + '>';
  if (type.empty()) type = "number | string";
  return shape.may_be_null ? type + " | null" : type;
}

}  // namespace

std::string profile_schema() {
  Records records = all_records();
  const std::vector<Property> top = records.extract(name_of<model::ProfileDocument>()).mapped();
  const std::vector<Property> run = records.extract(name_of<model::Run>()).mapped();
  Json schema{{"$schema", "https://json-schema.org/draft/2020-12/schema"},
              {"$comment", "Generated by scripts/generate, from the lists of fields in src/model."},
              {"title", "gcmeter profile"},
              {"description",
               "What garbage collection cost one or more processes. Times are integer nanoseconds, and null is a "
               "figure that is unknown. Later releases may add properties, and words to those that the examples give."},
              {"type", "object"},
              {"$ref", "#/$defs/figures"}};
  for (const Property& property : top) {
    if (!has_key(run, property.field.key)) add_property(schema, property);
  }
  schema["properties"]["schema"] = {{"const", model::schema_version}};
  Json definitions;
  for (Property property : run) {
    if (!has_key(top, property.field.key)) property.field.presence = model::Presence::if_set;
    add_property(definitions["figures"], property);
  }
  for (const auto& [name, properties] : records) {
    definitions[name]["type"] = "object";
    for (const Property& property : properties) add_property(definitions[name], property);
  }
  schema["$defs"] = std::move(definitions);
  return schema.dump(2) + '\n';
}

std::string page_types() {
  Records records = all_records();
  const std::vector<Property> top = records.at(name_of<model::ProfileDocument>());
  std::string text = "// Generated by scripts/generate, from the lists of fields in src/model.\n";
  for (const auto& [name, properties] : records) {
    text += fmt::format("interface {} {{\n", name);
    for (const auto& [field, shape] : properties) {
      // The page takes the top level for a run.
      const bool may_be_absent =
          field.presence != model::Presence::always || (name == name_of<model::Run>() && !has_key(top, field.key));
      text += fmt::format("  {}{}: {};\n", field.key, may_be_absent ? "?" : "", typescript_of(shape));
    }
    text += "}\n";
  }
  return text;
}

}  // namespace gcmeter::describe
