#include "app/files/gc_input.hpp"

#include <algorithm>
#include <array>

#include "analysis/events/run_collector.hpp"
#include "model/result.hpp"
#include "sources/formats.hpp"
#include "sources/hotspot_log/log_reader.hpp"
#include "sources/input/archives.hpp"
#include "sources/input/inputs.hpp"
#include "sources/text/lines.hpp"

namespace gcmeter::app {
namespace {

namespace input = sources::input;

/// They quote logs, and would pass for one.
bool is_own_report(std::string_view head) {
  constexpr auto openings = std::to_array<std::string_view>(
      {"<!DOCTYPE html>\n<html lang=\"en\">", R"({"displayTimeUnit":"ms","traceEvents")", "{\n  \"comparison_schema\"",
       "{\n  \"tune_schema\"", "{\n  \"diff_schema\"", "{\n  \"check_schema\"", "### gcmeter "});
  return std::ranges::any_of(openings, [head](std::string_view opening) { return head.starts_with(opening); });
}

bool has_a_line_of_a_jvm(input::Stream& stream) {
  model::Names names;
  analysis::RunCollector builder;
  sources::hotspot_log::LogReader reader{builder, names};
  sources::Lines lines{stream};
  while (const auto line = lines.next()) {
    reader.add(*line, {"the file"});
    if (reader.run().lines_noted > 0) return true;
  }
  return false;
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
