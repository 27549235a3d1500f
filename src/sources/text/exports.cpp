#include "sources/text/exports.hpp"

#include <sstream>

#include "model/result.hpp"
#include "sources/text/csv_export.hpp"
#include "sources/text/escapes.hpp"
#include "sources/text/gc_text.hpp"
#include "sources/text/json_export.hpp"

namespace gcmeter::sources {
namespace {

/// A shorter value of JSON is seen whole before any of it is used, so that one which is broken can be read as text.
constexpr std::size_t json_lookahead = 32768;

/// Lets the JSON parser read on from the next line, for as far as its value goes.
class JsonBytes : public std::streambuf {
 public:
  explicit JsonBytes(Lines& lines) : lines_{lines} { look_at(lines.peek(json_lookahead)); }

  /// What has been read from the current block. Those before it have been skipped.
  std::string_view used() const { return {eback(), gptr()}; }

  std::size_t bytes_since_a_record = 0;

 protected:
  int_type underflow() override {
    bytes_since_a_record += used().size();
    if (bytes_since_a_record > longest_line)
      throw InputError{"its JSON has more than {} MiB without a line of a log, the limit", longest_line >> 20U};
    lines_.skip(used().size());
    look_at(lines_.peek(1));
    return gptr() == egptr() ? traits_type::eof() : traits_type::to_int_type(*gptr());
  }

 private:
  void look_at(std::string_view block) {
    char* const start = const_cast<char*>(block.data());  // NOLINT(bugprone-suspicious-stringview-data-usage)
    setg(start, start, start + block.size());
  }

  Lines& lines_;
};

class ExportReader {
 public:
  ExportReader(std::span<const std::string> stream_fields, const std::function<void(const TextLine&)>& on_line)
      : on_line_{on_line}, layers_(deepest_wrapping, Layer{Record{stream_fields}}) {}

  void read(input::Stream& stream) {
    if (const auto layout = csv_layout_of(stream)) {
      return read_csv_records(stream, *layout, layers_[0].record, [this](std::string_view text, Labels labels) {
        ++number_;
        add_record(text, labels, {}, 0);
      });
    }
    Lines lines{stream};
    for (;;) {
      while (starts_json(lines.peek(json_lookahead)) && read_json(lines, stream)) {
      }
      const TextLine* line = lines.next();
      if (line == nullptr) return;
      ++number_;
      add_line(*line, 0);
    }
  }

 private:
  /// A record may hold JSON in turn, as when a shipper wraps a container's log.
  static constexpr std::size_t deepest_wrapping = 3;
  struct Layer {
    Record record;
    LineCleaner cleaner{};
  };

  /// False if the value is broken. What follows is then read as a line of text.
  bool read_json(Lines& lines, input::Stream& stream) {
    JsonBytes bytes{lines};
    Record& record = layers_[0].record;
    bool has_given_a_log = false;
    const bool is_whole = read_json_records(bytes, record, [&](std::string_view text, Labels labels) {
      ++number_;
      bytes.bytes_since_a_record = 0;
      has_given_a_log |= record.has_found_a_log();
      add_record(text, labels, lines.heading(), 0);
    });
    if (!is_whole && has_given_a_log && !*stream.damage) *stream.damage = "its JSON breaks off";
    // The line that broke the value may be one of the log's.
    const std::size_t line_start = is_whole ? 0 : bytes.used().substr(0, bytes.used().size() - 1).rfind('\n') + 1;
    lines.skip(line_start == 0 && (is_whole || has_given_a_log) ? bytes.used().size() : line_start);
    return is_whole || line_start > 0;
  }

  void add_record(std::string_view text, Labels labels, Labels outer, std::size_t depth) {
    const std::string origin = outer.origin.empty() ? "" : fmt::format("{} {}", outer.origin, labels.origin);
    if (!origin.empty()) labels.origin = trim_end(origin);
    if (labels.file.empty()) labels.file = outer.file;
    const bool is_escaped = may_be_escaped(text);
    while (!text.empty()) {
      TextLine line{text.substr(0, text.find('\n')), labels};
      text.remove_prefix(std::min(text.size(), line.text.size() + 1));
      layers_[depth].cleaner.clean(line, is_escaped);
      add_line(line, depth + 1);
    }
  }

  void add_line(TextLine line, std::size_t depth) {
    if (depth < deepest_wrapping && starts_json(line.text)) {
      std::stringbuf bytes{std::string{line.text}};
      const auto on_record = [&](std::string_view text, Labels labels) {
        add_record(text, labels, line.labels, depth);
      };
      if (read_json_records(bytes, layers_[depth].record, on_record)) return;
    }
    line.number = number_;
    if (!line.text.empty()) on_line_(line);
  }

  const std::function<void(const TextLine&)>& on_line_;
  std::vector<Layer> layers_;
  std::size_t number_ = 0;
};

}  // namespace

bool is_export(input::Stream& stream) {
  if (csv_layout_of(stream)) return true;
  const std::string_view head = stream.peek(2 * json_lookahead);
  for (std::size_t start = 0, end = 0; start < json_lookahead && end != nowhere; start = end + 1) {
    end = head.find('\n', start);
    // An application may write lines of JSON of its own between those of a plain log.
    const bool is_one_line = end != nowhere && trim_end(head.substr(start, end - start)).ends_with('}');
    if (starts_json(head.substr(start)) && !is_one_line) return true;
  }
  return false;
}

void for_each_line(input::Stream& stream, std::span<const std::string> stream_fields,
                   const std::function<void(const TextLine&)>& on_line) {
  ExportReader{stream_fields, on_line}.read(stream);
}

}  // namespace gcmeter::sources
