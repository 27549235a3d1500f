#include "output/export/json.hpp"

#include <nlohmann/json.hpp>

#include <algorithm>
#include <span>
#include <utility>

#include "model/document.hpp"
#include "model/vocabulary.hpp"
#include "output/text/words.hpp"

namespace gcmeter::output {
namespace {

/// Writes any value of the model as it walks it, with no tree in between.
class JsonWriter {
 public:
  /// The runs stand in for those of the document, which would be a copy.
  JsonWriter(JsonStyle style, std::span<const model::Run> runs, const TextSink& sink)
      : style_{style}, runs_{runs}, sink_{sink} {}

  template <class T>
  void write(const T& value) {
    if constexpr (model::is_optional<T>) {
      value ? write(*value) : put("null");
    } else if constexpr (std::same_as<T, model::Timeline>) {
      constexpr std::size_t fewest_points = 20;
      const std::size_t points = style_.timeline_points / std::max<std::size_t>(runs_.size(), 1);
      write_record(model::thinned(value, std::max(points, fewest_points)));
    } else if constexpr (std::same_as<T, std::vector<model::Run>>) {
      write_list(runs_);
    } else if constexpr (model::Record<T>) {
      write_record(value);
    } else if constexpr (model::is_list<T>) {
      write_list(value);
    } else if constexpr (std::is_enum_v<T>) {
      put(json_string(model::word_for(value)));
    } else {
      write_plain(value);
    }
  }

  void finish() { sink_(text_ + '\n'); }

 private:
  template <class T>
  void write_record(const T& record) {
    open('{');
    model::for_each_value(record, [&](const auto& value, const model::Field& field) {
      if (field.presence == model::Presence::if_set && !model::is_set(value)) return;
      if (field.presence == model::Presence::if_allowed && !style_.with_arguments) return;
      key(field.key);
      this->write(value);
    });
    close('}');
  }

  template <class T>
  void write_list(const T& list) {
    open(model::is_named<T> ? '{' : '[');
    for (const auto& item : list) {
      if constexpr (model::is_named<T>) {
        key(item.first);
        write(item.second);
      } else {
        next_item();
        write(item);
      }
    }
    close(model::is_named<T> ? '}' : ']');
  }

  void write_plain(bool value) { put(value ? "true" : "false"); }
  void write_plain(int value) { put(std::to_string(value)); }
  void write_plain(std::int64_t value) { put(std::to_string(value)); }
  void write_plain(double value) { put(nlohmann::json(value).dump()); }
  void write_plain(const std::string& value) { put(json_string(value)); }
  void write_plain(std::chrono::system_clock::time_point time) { write_plain(date_text(time)); }
  void write_plain(const model::Fact& fact) {
    std::visit([this](const auto& value) { this->write_plain(value); }, fact);
  }
  template <class Tag>
  void write_plain(Duration<Tag> time) {
    write_plain(time.ns());
  }

  void put(std::string_view text) { text_ += text; }
  void new_line() {
    if (!style_.one_line) text_.append(1, '\n').append(2 * depth_, ' ');
  }
  void open(char bracket) {
    text_ += bracket;
    ++depth_;
    is_empty_ = true;
  }
  void next_item() {
    constexpr std::size_t batch = std::size_t{1} << 20U;
    if (text_.size() >= batch) sink_(std::exchange(text_, {}));
    if (!std::exchange(is_empty_, false)) text_ += ',';
    new_line();
  }
  void key(std::string_view name) {
    next_item();
    text_.append(json_string(name)).append(style_.one_line ? ":" : ": ");
  }
  void close(char bracket) {
    --depth_;
    if (!std::exchange(is_empty_, false)) new_line();
    text_ += bracket;
  }

  JsonStyle style_;
  std::span<const model::Run> runs_;
  const TextSink& sink_;
  std::string text_;
  std::size_t depth_ = 0;
  bool is_empty_ = false;
};

}  // namespace

std::string json_string(std::string_view text) {
  const bool is_plain = std::ranges::all_of(text, [](char c) { return c >= ' ' && c <= '~' && c != '"' && c != '\\'; });
  if (is_plain) return fmt::format("\"{}\"", text);
  return nlohmann::json(text).dump(-1, ' ', true, nlohmann::json::error_handler_t::replace);
}

void write_profile(const model::Profile& profile, JsonStyle style, const TextSink& sink) {
  model::ProfileDocument document{profile.total, model::schema_version, profile.parameters, profile.saved_by};
  if (const auto& command = profile.command) {
    document.exit_status = command->exit_status;
    document.command_cpu = command->cpu;
    document.failure = command->failure;
  }
  JsonWriter writer{style, profile.runs, sink};
  writer.write(document);
  writer.finish();
}

std::string profile_json(const model::Profile& profile, JsonStyle style) {
  std::string text;
  write_profile(profile, style, [&text](std::string_view part) { text += part; });
  return text;
}

std::string contents_json(const model::HeapContents& contents) {
  std::string text;
  const TextSink sink = [&text](std::string_view part) { text += part; };
  JsonWriter writer{{}, {}, sink};
  writer.write(contents);
  writer.finish();
  return text;
}

}  // namespace gcmeter::output
