#include "app/files/gc_input.hpp"

#include <algorithm>
#include <array>

#include "model/result.hpp"
#include "sources/formats.hpp"
#include "sources/hotspot_log/log_reader.hpp"
#include "sources/input/archives.hpp"
#include "sources/input/inputs.hpp"
#include "sources/text/exports.hpp"

namespace gcmeter::app {
namespace {

namespace input = sources::input;

/// gcmeter's own reports quote lines of logs, and would otherwise be taken for a log.
bool is_own_report(std::string_view head) {
  constexpr auto openings = std::to_array<std::string_view>(
      {"<!DOCTYPE html>\n<html lang=\"en\">", R"({"displayTimeUnit":"ms","traceEvents")", "{\n  \"comparison_schema\"",
       "{\n  \"tune_schema\"", "{\n  \"diff_schema\"", "{\n  \"check_schema\"", "### gcmeter "});
  return std::ranges::any_of(openings, [head](std::string_view opening) { return head.starts_with(opening); });
}

bool has_a_line_of_a_jvm(input::Stream& stream) {
  const auto describer = sources::hotspot_log::syntax.make_describer();
  bool is_found = false;
  input::Stream until_found{[&](std::span<char> buffer) {
    const std::size_t size = is_found ? 0 : stream.peek(1).copy(buffer.data(), buffer.size());
    stream.skip(size);
    return size;
  }};
  sources::for_each_line(until_found, {}, [&](const sources::TextLine& line) {
    is_found |= describer->describe(line.text).kind != sources::logs::LineKind::other;
  });
  return is_found;
}

}  // namespace

Content content_of(const std::string& path) {
  const auto file = std::make_shared<const sources::File>(sources::File::open(path));
  if (!*file) return Content::replaceable;
  try {
    input::Stream unpacked = input::decompressed(input::Stream::of_file(file));
    if (is_own_report(unpacked.peek(64))) return Content::replaceable;
    if (input::is_archive(unpacked)) return Content::gc_input;
    std::vector<model::Warning> ignored;
    const auto stream = input::find_inputs({&path, 1}, ignored).at(0).open();
    const sources::Format& format = sources::format_of(*stream);
    if (format.holds == sources::Format::Holds::profiles) return Content::profile;
    return !is_last_resort(format) || has_a_line_of_a_jvm(*stream) ? Content::gc_input : Content::replaceable;
  } catch (const InputError&) {
    // Such as another JVM's log, or a heap dump.
    return Content::gc_input;
  }
}

}  // namespace gcmeter::app
