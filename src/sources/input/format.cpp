#include "sources/input/format.hpp"

#include <algorithm>
#include <array>

#include "core/parse.hpp"
#include "formats/jfr.hpp"
#include "model/result.hpp"

namespace gcmeter::sources::input {
namespace {

struct Foreign {
  std::string_view mark;
  std::string_view name;
};

constexpr std::string_view j9 = "a verbose GC log of OpenJ9 or IBM J9";
constexpr std::string_view graal = "a log of a GraalVM native image";
constexpr std::string_view jrockit = "a JRockit log";
constexpr auto foreign_logs = std::to_array<Foreign>({
    {"<verbosegc", j9},
    {"<gc-start ", j9},
    {"<exclusive-start ", j9},
    {"<af type=\"", j9},
    {"<AF[", j9},
    {"Incremental GC (", graal},
    {"(CollectOnAllocation)", graal},
    {"(Collect on allocation)", graal},
    {"][memory ] ", jrockit},
    {"\n[memory ] ", jrockit},
    {"[memory ][", jrockit},
    {"[memory ] GC ", jrockit},
});

}  // namespace

Format format_of(Stream& stream) {
  constexpr std::size_t enough = 65536;
  const std::string_view head = stream.peek(enough).substr(0, enough);
  if (head.starts_with(formats::jfr::magic)) return Format::jfr;
  if (head.starts_with("\xca\xfe\xc0\xc0")) return Format::hsperfdata;
  if (head.starts_with("JAVA PROFILE 1.0")) throw InputError{"it is a heap dump, which has no GC timings"};
  if (head.starts_with("\x7f"
                       "ELF"))
    throw InputError{"it is a program or a core dump, not GC data"};

  std::string_view words = head;
  // Tools that rewrite JSON may sort its keys, and a line of a container's log is JSON too.
  if (core::take_word(words, " \t\r\n").starts_with('{') && head.find("\"log\":") == std::string_view::npos &&
      (head.find("\"schema\"") != std::string_view::npos ||
       head.find("\"command_cpu_ns\"") != std::string_view::npos)) {
    return Format::profile;
  }
  for (const auto& [mark, name] : foreign_logs) {
    if (head.find(mark) != std::string_view::npos) throw InputError{"it is {}; gcmeter reads only HotSpot's", name};
  }
  return Format::text;
}

}  // namespace gcmeter::sources::input
