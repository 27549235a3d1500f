#include "sources/text/json_export.hpp"

#include <nlohmann/json.hpp>

#include <istream>

#include "sources/text/scan.hpp"

namespace gcmeter::sources {
namespace {

using nlohmann::json;

/// A list of lines that is longer than either is handed over in parts.
constexpr std::size_t most_fields = 1024;
constexpr std::size_t most_bytes = std::size_t{1} << 20U;
constexpr std::size_t deepest_export = 64;
constexpr std::size_t longest_key = 200;

class JsonRecords final : public json::json_sax_t {
 public:
  JsonRecords(Record& record, const OnRecord& on_record) : record_{record}, on_record_{on_record} {}

  bool start_object(std::size_t /*size*/) override { return open(false); }
  bool start_array(std::size_t /*size*/) override { return open(true); }
  bool end_object() override { return close(); }
  bool end_array() override { return close(); }
  bool key(std::string& name) override {
    path_.resize(open_.back().path_size);
    path_.append(1, '.').append(name, 0, longest_key);
    return true;
  }
  bool string(std::string& value) override { return add(value); }
  bool number_unsigned(number_unsigned_t value) override { return add(std::to_string(value)); }
  bool number_integer(number_integer_t /*value*/) override { return add({}); }
  bool number_float(number_float_t /*value*/, const std::string& /*text*/) override { return add({}); }
  bool boolean(bool /*value*/) override { return add({}); }
  bool null() override { return add({}); }
  bool binary(binary_t& /*value*/) override { return false; }
  bool parse_error(std::size_t /*at*/, const std::string& /*token*/, const json::exception& /*error*/) override {
    return false;
  }

 private:
  struct Open {
    bool is_list;
    bool is_record;
    std::size_t path_size;
    std::size_t first_field;
    std::size_t items = 0;
  };

  /// Sets the path of a list's next item.
  void begin_item(bool is_scalar) {
    if (open_.empty() || !open_.back().is_list) return;
    Open& list = open_.back();
    path_.resize(list.path_size);
    const std::size_t place = list.items++;
    // A list inside a list is a row, with a meaning for each place. Azure names the columns before the rows.
    if (list.is_record && open_.size() > 1 && is_scalar)
      path_.append(1, '.').append(place < columns_.size() ? columns_[place] : std::to_string(place + 1));
  }

  bool add(std::string_view value) {
    begin_item(true);
    if (value.empty()) return true;
    if (path_.ends_with(".columns.name") && columns_.size() < most_fields) columns_.emplace_back(value);
    // Datadog has a list of tags such as "pod_name:web-1".
    const std::size_t colon = path_.ends_with(".tags") ? value.substr(0, longest_key).find(':') : nowhere;
    if (colon != nowhere) path_.append(1, '.').append(value.substr(0, colon));
    record_.fields.push_back({path_, std::string{value.substr(colon + 1)}});
    bytes_ += value.size();
    if (record_.fields.size() > most_fields || bytes_ > most_bytes) emit_early();
    return true;
  }

  void emit_early() {
    const std::size_t first = open_.back().first_field;
    const std::size_t from = first > most_fields / 2 || record_.fields.size() - first < 2 ? 0 : first;
    emit(from);
    for (Open& each : open_) each.first_field = std::min(each.first_field, from);
  }

  void emit(std::size_t first) {
    record_.emit(first, on_record_);
    bytes_ = 0;
  }

  bool open(bool is_list) {
    begin_item(false);
    if (path_.ends_with(".columns") && is_list) columns_.clear();
    open_.push_back({is_list, open_.empty() || open_.back().is_list, path_.size(), record_.fields.size()});
    return open_.size() <= deepest_export;
  }

  /// CloudWatch's {"field": "@message", "value": "..."}, or OpenTelemetry's with "key", is a field of what encloses it.
  bool turn_into_a_field(const Open& item) {
    std::vector<Record::Field>& fields = record_.fields;
    if (item.is_list || open_.empty() || fields.size() != item.first_field + 2) return false;
    Record::Field& named = fields[item.first_field];
    if (!(named.name.ends_with(".field") || named.name.ends_with(".key")) || !contains(fields.back().name, ".value"))
      return false;
    named = {std::string{"."}.append(named.value, 0, longest_key), std::move(fields.back().value)};
    fields.pop_back();
    return true;
  }

  bool close() {
    const Open closed = open_.back();
    open_.pop_back();
    if (closed.is_record && !turn_into_a_field(closed)) emit(closed.first_field);
    return true;
  }

  Record& record_;
  const OnRecord& on_record_;
  std::vector<Open> open_;
  std::string path_;
  std::vector<std::string> columns_;
  std::size_t bytes_ = 0;
};

}  // namespace

bool read_json_records(std::streambuf& bytes, Record& record, const OnRecord& on_record) {
  record.fields.clear();
  JsonRecords records{record, on_record};
  std::istream stream{&bytes};
  return json::sax_parse(stream, &records, json::input_format_t::json, false);
}

void add_json_fields(std::string_view text, Record& record) {
  const json object = json::parse(text, nullptr, false);
  for (const auto& [name, value] : object.items()) {
    if (value.is_string()) record.fields.push_back({"." + name, value.get<std::string>()});
  }
}

}  // namespace gcmeter::sources
