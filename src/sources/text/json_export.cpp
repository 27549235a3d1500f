// The only file that includes Boost.JSON.
#include "sources/text/json_export.hpp"

#include <boost/json/basic_parser_impl.hpp>
#include <boost/json/detail/impl/default_resource.ipp>
#include <boost/json/detail/impl/except.ipp>
#include <boost/json/detail/impl/shared_resource.ipp>
#include <boost/json/detail/impl/stack.ipp>
#include <boost/json/impl/error.ipp>

#include <string>
#include <vector>

#include "sources/text/scan.hpp"

namespace gcmeter::sources {
namespace {

namespace json = boost::json;

/// A list of lines that is longer than either is handed over in parts.
constexpr std::size_t most_fields = 1024;
constexpr std::size_t most_bytes = std::size_t{1} << 20U;
constexpr std::size_t deepest_export = 64;

class JsonRecords {
 public:
  static constexpr std::size_t max_object_size = SIZE_MAX;
  static constexpr std::size_t max_array_size = SIZE_MAX;
  static constexpr std::size_t max_key_size = 1024;
  static constexpr std::size_t max_string_size = longest_line;
  using Error = json::error_code;

  explicit JsonRecords(OnRecord on_record)
      : on_record_{[this, on_record = std::move(on_record)](std::string_view text, Labels labels) {
          has_given_a_log |= fields_.has_found_a_log();
          on_record(text, labels);
        }} {}
  JsonRecords(const JsonRecords&) = delete;
  JsonRecords& operator=(const JsonRecords&) = delete;
  ~JsonRecords() = default;

  bool on_document_begin(Error& /*error*/) {
    open_.clear();
    path_.clear();
    part_.clear();
    fields_.drop_from(0);
    has_given_a_log = false;
    return true;
  }
  bool on_object_begin(Error& /*error*/) { return open(false); }
  bool on_array_begin(Error& /*error*/) { return open(true); }
  bool on_object_end(std::size_t /*size*/, Error& /*error*/) { return close(); }
  bool on_array_end(std::size_t /*size*/, Error& /*error*/) { return close(); }
  bool on_key_part(json::string_view text, std::size_t /*size*/, Error& /*error*/) { return keep(text); }
  bool on_string_part(json::string_view text, std::size_t /*size*/, Error& /*error*/) { return keep(text); }
  bool on_key(json::string_view text, std::size_t /*size*/, Error& /*error*/) {
    path_.resize(open_.back().path_size);
    path_.append(1, '.').append(whole(text));
    part_.clear();
    return true;
  }
  bool on_string(json::string_view text, std::size_t /*size*/, Error& /*error*/) { return add(whole(text)); }
  bool on_int64(std::int64_t number, json::string_view /*text*/, Error& /*error*/) {
    return path_.ends_with("pid") || path_.ends_with("PID") ? add(std::to_string(number)) : pass();
  }
  bool on_uint64(std::uint64_t /*number*/, json::string_view /*text*/, Error& /*error*/) { return pass(); }
  bool on_double(double /*number*/, json::string_view /*text*/, Error& /*error*/) { return pass(); }
  bool on_bool(bool /*value*/, Error& /*error*/) { return pass(); }
  bool on_null(Error& /*error*/) { return pass(); }
  static bool on_document_end(Error& /*error*/) { return true; }
  static bool on_number_part(json::string_view /*text*/, Error& /*error*/) { return true; }
  static bool on_comment_part(json::string_view /*text*/, Error& /*error*/) { return true; }
  static bool on_comment(json::string_view /*text*/, Error& /*error*/) { return true; }

  bool has_given_a_log = false;

 private:
  struct Open {
    bool is_list;
    bool is_record;
    std::size_t path_size;
    std::size_t first_field;
    std::size_t items = 0;
  };

  bool keep(std::string_view text) {
    part_ += text;
    return true;
  }
  std::string_view whole(std::string_view last_part) { return part_.empty() ? last_part : part_.append(last_part); }
  bool pass() {
    if (!open_.empty()) ++open_.back().items;
    return true;
  }

  bool add(std::string_view value) {
    if (open_.empty()) return true;
    const Open& within = open_.back();
    if (within.is_list) path_.resize(within.path_size);
    // A list inside a list is a row, with a meaning for each place.
    if (within.is_list && within.is_record && open_.size() > 1)
      path_.append(1, '[').append(std::to_string(within.items)) += ']';
    fields_.add(path_, value);
    part_.clear();
    if (fields_.size() > most_fields || fields_.bytes() > most_bytes) hand_over_early();
    return pass();
  }

  void hand_over_early() {
    const std::size_t first = open_.back().first_field;
    const std::size_t from = first > most_fields / 2 || fields_.size() - first < 2 ? 0 : first;
    fields_.emit(from, on_record_);
    fields_.drop_from(from);
    for (Open& each : open_) each.first_field = std::min(each.first_field, from);
  }

  bool open(bool is_list) {
    const bool is_item = !open_.empty() && open_.back().is_list;
    if (is_item) path_.resize(open_.back().path_size);
    pass();
    open_.push_back({is_list, is_item || open_.empty(), path_.size(), fields_.size()});
    return true;
  }

  /// {"field": "@message", "value": "..."} is a field of what encloses it.
  bool turn_into_a_field(const Open& item) {
    if (item.is_list || open_.empty() || fields_.size() != item.first_field + 2) return false;
    const auto own_name = [&](std::size_t field) {
      return fields_.name(field).substr(std::min(item.path_size, fields_.name(field).size()));
    };
    const std::string_view key = own_name(item.first_field);
    if ((key != ".field" && key != ".key" && key != ".name") || !own_name(item.first_field + 1).starts_with(".value"))
      return false;
    path_.resize(item.path_size);
    path_.append(1, '.').append(fields_.value(item.first_field).substr(0, max_key_size));
    const std::string value{fields_.value(item.first_field + 1)};
    fields_.drop_from(item.first_field);
    fields_.add(path_, value);
    if (fields_.size() > most_fields || fields_.bytes() > most_bytes) hand_over_early();
    return true;
  }

  bool close() {
    const Open closed = open_.back();
    open_.pop_back();
    if (closed.is_record && !turn_into_a_field(closed)) {
      fields_.emit(closed.first_field, on_record_);
      fields_.drop_from(closed.first_field);
    }
    return true;
  }

  OnRecord on_record_;
  RecordFields fields_;
  std::vector<Open> open_;
  std::string path_;
  std::string part_;
};

json::parse_options lenient() {
  json::parse_options options;
  options.max_depth = deepest_export;
  options.allow_trailing_commas = true;
  options.allow_invalid_utf8 = true;
  return options;
}

}  // namespace

struct JsonExport::Parser : json::basic_parser<JsonRecords> {
  using basic_parser::basic_parser;
};

JsonExport::JsonExport(OnRecord on_record) : parser_{std::make_unique<Parser>(lenient(), std::move(on_record))} {}

JsonExport::~JsonExport() = default;

std::size_t JsonExport::read(std::string_view bytes) {
  if (state_ != State::inside_a_value) (*parser_).reset();
  json::error_code error;
  const std::size_t used = parser_->write_some(true, bytes.data(), bytes.size(), error);
  state_ = parser_->done() ? State::between_values : State::inside_a_value;
  if (error) state_ = State::broken;
  return used;
}

bool JsonExport::has_given_a_log() const {
  return parser_->handler().has_given_a_log;
}

}  // namespace gcmeter::sources
