// A libFuzzer target for one reader, and for all that `report` does with what it reads.
#include <cstdint>
#include <cstdlib>
#include <vector>

#include "app/report_inputs.hpp"
#include "model/result.hpp"
#include "output/json.hpp"
#include "output/text.hpp"
#include "sources/input/format.hpp"

namespace {

using gcmeter::sources::input::Format;
using gcmeter::sources::input::Input;
using gcmeter::sources::input::Stream;

constexpr Format format_named(std::string_view name) {
  if (name == "jfr") return Format::jfr;
  if (name == "hsperf") return Format::hsperfdata;
  return name == "profile" ? Format::profile : Format::text;
}

Input input_of(const char* name, std::string_view bytes) {
  return {name, false, [bytes] { return std::make_shared<Stream>(Stream::of_bytes(bytes)); }};
}

}  // namespace

// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  const std::string_view bytes{reinterpret_cast<const char*>(data), size};
  std::vector<Input> inputs{input_of("whole", bytes)};
  // Some inputs come with a file that overlaps them, and some with a window.
  if (size % 3 == 0)
    inputs.push_back(input_of("part", bytes.substr(format_named(FORMAT) == Format::text ? size / 2 : 0)));
  gcmeter::model::Window window;
  if (size % 5 == 0) window.from = {.ns = 300'000'000};
  try {
    if (format_of(*inputs.front().open()) != format_named(FORMAT)) return -1;
    const auto profile = gcmeter::app::report_inputs(inputs, window);
    const std::string text = gcmeter::output::profile_text(profile, size % 2 == 0);
    if (text.find('\x1b') != std::string::npos || gcmeter::output::profile_json(profile, {}).empty()) std::abort();
  } catch (const gcmeter::InputError&) {
    return 0;
  }
  return 0;
}
