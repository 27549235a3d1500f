#include <nlohmann/json.hpp>

#include <algorithm>
#include <vector>

#include "sources/requests/rows.hpp"

namespace gcmeter::sources::requests {
namespace {

/// An object on each line. A field inside another is named with a dot, as in "http.duration".
class JsonRows final : public Rows, private nlohmann::json::json_sax_t {
 public:
  explicit JsonRows(RowBytes bytes) : bytes_{bytes} {}

  bool next() override {
    const std::string_view bytes = bytes_.next_row();
    if (bytes.empty()) return false;
    line_ = {bytes.begin(), std::ranges::find_if(bytes, ends_a_line)};
    bytes_.end_row(line_.size());
    parse(line_);
    return true;
  }

  std::optional<Place> place_of(const std::string& name) override {
    // A server may log other things too, so the field need not be in the first line.
    constexpr int lines_searched = 100;
    fields_.push_back({'.' + name});
    std::string_view later{line_.begin(), bytes_.ahead().end()};
    for (int line = 0; line < lines_searched && !later.empty() && fields_.back().value.empty(); ++line) {
      parse({later.begin(), std::ranges::find_if(later, ends_a_line)});
      later.remove_prefix(std::min(later.find('\n'), later.size() - 1) + 1);
    }
    const bool is_found = !fields_.back().value.empty();
    if (!is_found) fields_.pop_back();
    parse(line_);
    return is_found ? std::optional{fields_.size() - 1} : std::nullopt;
  }

  std::string_view value(Place place) const override { return fields_[place].value; }
  std::int64_t line_number() const override { return bytes_.line_number(); }

 private:
  struct Field {
    std::string path;
    std::string value{};
  };

  void parse(std::string_view line) {
    const auto clear = [this] {
      for (Field& field : fields_) field.value.clear();
    };
    clear();
    path_.clear();
    path_sizes_.clear();
    if (!nlohmann::json::sax_parse(line, static_cast<nlohmann::json::json_sax_t*>(this))) clear();
  }

  bool keep(std::string_view text) {
    for (Field& field : fields_) {
      if (field.path == path_) field.value = text;
    }
    return true;
  }

  bool start_object(std::size_t /*size*/) override {
    path_sizes_.push_back(path_.size());
    return true;
  }
  bool end_object() override {
    path_sizes_.pop_back();
    return true;
  }
  bool key(std::string& name) override {
    path_.resize(path_sizes_.back());
    path_.append(1, '.').append(name);
    return true;
  }
  bool string(std::string& text) override { return keep(text); }
  bool number_unsigned(number_unsigned_t number) override { return keep(std::to_string(number)); }
  bool number_float(number_float_t /*number*/, const std::string& text) override { return keep(text); }
  bool number_integer(number_integer_t /*number*/) override { return true; }
  bool boolean(bool /*value*/) override { return true; }
  bool null() override { return true; }
  bool binary(binary_t& /*value*/) override { return false; }
  bool start_array(std::size_t /*size*/) override { return true; }
  bool end_array() override { return true; }
  bool parse_error(std::size_t /*at*/, const std::string& /*token*/,
                   const nlohmann::json::exception& /*error*/) override {
    return false;
  }

  RowBytes bytes_;
  std::string_view line_;
  std::vector<Field> fields_;
  std::string path_;
  std::vector<std::size_t> path_sizes_;
};

}  // namespace

std::unique_ptr<Rows> json_rows(RowBytes bytes) {
  auto rows = std::make_unique<JsonRows>(bytes);
  return rows->next() ? std::move(rows) : nullptr;
}

}  // namespace gcmeter::sources::requests
