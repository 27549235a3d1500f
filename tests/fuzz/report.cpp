// A libFuzzer target for one reader, and for all that `report` does with what it reads.
#include "output/text/report.hpp"

#include <cerrno>
#include <cstdint>
#include <cstdlib>
#include <cstring>
#include <vector>

#include "app/files/report_inputs.hpp"
#include "app/files/sorted_rows.hpp"
#include "model/result.hpp"
#include "output/export/csv.hpp"
#include "output/export/json.hpp"
#include "output/export/trace.hpp"
#include "output/html/html.hpp"
#include "output/text/explain.hpp"
#include "sources/formats.hpp"

namespace {

using gcmeter::sources::input::Input;
using gcmeter::sources::input::Stream;

/// "jfr" for the program fuzz-jfr.
const std::string_view format = std::strchr(program_invocation_short_name, '-') + 1;

Input input_of(const char* name, std::string_view bytes) {
  return {name, false, [bytes] { return std::make_shared<Stream>(Stream::of_bytes(bytes)); }};
}

}  // namespace

// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  const std::string_view bytes{reinterpret_cast<const char*>(data), size};
  std::vector<Input> inputs{input_of("whole", bytes)};
  // Some inputs come with a file that overlaps them, and some with a window.
  if (size % 3 == 0) inputs.push_back(input_of("part", bytes.substr(format == "log" ? size / 2 : 0)));
  gcmeter::output::TraceWriter tracer{[](std::string_view) {}};
  gcmeter::model::Query query{.tracer = size % 2 == 0 ? &tracer : nullptr, .gc_id = 1};
  gcmeter::app::SortedRows rows{gcmeter::output::csv_line};
  if (size % 4 < 2) query.rows = &rows;
  if (size % 5 == 0) query.window.from = {.ns = 300'000'000};
  try {
    if (gcmeter::sources::format_of(*inputs.front().open()).name != format) return -1;
    const auto profile = combine(gcmeter::app::read_inputs(inputs, query));
    tracer.finish(profile);
    std::string text = gcmeter::output::profile_text(profile, size % 2 == 0);
    for (const auto& stop : profile.total.worst_stops) text += gcmeter::output::stop_text(stop);
    for (const auto& run : profile.runs) {
      if (run.rows) rows.read(*run.rows, [&text](std::string_view line) { text += line; });
      if (run.cycle) text += gcmeter::output::cycle_text(*run.cycle, 1);
    }
    if (text.find('\x1b') != std::string::npos || gcmeter::output::profile_json(profile, {}).empty()) std::abort();
    if (size % 7 == 0 && !gcmeter::output::profile_html(profile, true).ends_with("</html>\n")) std::abort();
  } catch (const gcmeter::InputError&) {
    return 0;
  }
  return 0;
}
