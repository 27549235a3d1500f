#include "sources/formats.hpp"

#include <algorithm>
#include <array>

#include "core/parse.hpp"
#include "formats/jfr.hpp"
#include "sources/histogram/histogram.hpp"
#include "sources/hotspot_log/log_reader.hpp"
#include "sources/jfr/recordings.hpp"
#include "sources/openj9_log/log_reader.hpp"
#include "sources/polled/file_reader.hpp"
#include "sources/text/gc_text.hpp"

namespace gcmeter::sources {
namespace {

bool has_any(std::string_view head, std::initializer_list<std::string_view> marks) {
  return std::ranges::any_of(marks,
                             [head](std::string_view mark) { return head.find(mark) != std::string_view::npos; });
}

/// Tools that rewrite JSON may sort its keys, and the export of a log service is JSON too.
bool is_profile(std::string_view head) {
  std::string_view words = head;
  return core::take_word(words, " \t\r\n").starts_with('{') && has_any(head, {"\"schema\"", "\"command_cpu_ns\""}) &&
         (has_any(head, {"\"command_cpu_ns\"", "\"peak_rss_bytes\""}) || !has_gc_text(head));
}

/// The first that fits decides. A log of HotSpot's may begin with anything, so it comes last.
constexpr auto all_formats = std::to_array<Format>({
    {.name = "recorder", .fits = polled::fits, .read = polled::read_files},
    {.name = "jfr",
     .fits = [](std::string_view head) { return head.starts_with(formats::jfr::magic); },
     .read = jfr::read_recordings},
    {.name = "hsperf",
     .fits = [](std::string_view head) { return head.starts_with("\xca\xfe\xc0\xc0"); },
     .holds = Format::Holds::counters},
    {.name = "android heap dump",
     .fits = [](std::string_view head) { return head.starts_with("JAVA PROFILE 1.0.3"); },
     .refusal = "it is a heap dump of Android; gcmeter reads only HotSpot's"},
    {.name = "portable heap dump",
     .fits = [](std::string_view head) { return has_any(head.substr(0, 24), {"portable heap dump"}); },
     .refusal = "it is a heap dump in OpenJ9's own format (PHD); gcmeter reads only HotSpot's HPROF"},
    {.name = "dump",
     .fits = [](std::string_view head) { return head.starts_with("JAVA PROFILE 1.0"); },
     .holds = Format::Holds::heap_dump},
    {.name = "histogram", .fits = histogram::fits, .holds = Format::Holds::histograms},
    {.name = "program",
     .fits = [](std::string_view head) { return head.starts_with("\177ELF"); },
     .refusal = "it is a program or a core dump, not GC data"},
    {.name = "comparison",
     .fits = [](std::string_view head) { return has_any(head.substr(0, 64), {"\"comparison_schema\""}); },
     .refusal = "it is the result of `gcmeter compare --json`, which has no single runs. `compare --save DIR` keeps "
                "their profiles"},
    {.name = "verdict",
     .fits =
         [](std::string_view head) {
           return has_any(head.substr(0, 64),
                          {"\"tune_schema\"", "\"diff_schema\"", "\"check_schema\"", "\"size_schema\""});
         },
     .refusal = "it is the result of gcmeter's tune, diff, size or check, and not a profile"},
    {.name = "profile", .fits = is_profile, .holds = Format::Holds::profiles},
    {.name = "gcloud yaml",
     .fits = [](std::string_view head) { return head.starts_with("---") && has_any(head, {"\ninsertId: "}); },
     .refusal =
         "it is the YAML of `gcloud logging read`, which folds long lines. Download it again with --format=json"},
    {.name = "old j9",
     .fits =
         [](std::string_view head) {
           return has_any(head, {"<af type=\"", "<AF[", "<CON[", "<sys id=\"", "<con event=\"", ": GC cycle started ",
                                 "<GC: ", "<GC("});
         },
     .refusal = "it is a verbose GC log of IBM's Java 6 or earlier; gcmeter reads those of Java 7 and OpenJ9"},
    {.name = "openj9", .fits = openj9_log::fits, .log = &openj9_log::syntax},
    {.name = "graal",
     .fits =
         [](std::string_view head) {
           return has_any(head, {"Incremental GC (", "(CollectOnAllocation)", "(Collect on allocation)"});
         },
     .refusal = "it is a log of a GraalVM native image; gcmeter reads only HotSpot's and OpenJ9's"},
    {.name = "jrockit",
     .fits =
         [](std::string_view head) {
           return has_any(head, {"][memory ] ", "\n[memory ] ", "[memory ][", "[memory ] GC "});
         },
     .refusal = "it is a JRockit log; gcmeter reads only HotSpot's and OpenJ9's"},
    {.name = "zing",
     .fits = [](std::string_view head) { return has_any(head, {"[GCH ", "[GCHW", "GPGC-New", "GPGC-Old"}); },
     .refusal = "it is a log of Azul Zing; gcmeter reads only HotSpot's and OpenJ9's"},
    {.name = "log", .fits = [](std::string_view) { return true; }, .log = &hotspot_log::syntax},
});

}  // namespace

const Format& format_of(input::Stream& stream) {
  constexpr std::size_t enough = 65536;
  const std::string_view head = stream.peek(enough).substr(0, enough);
  const Format& format = *std::ranges::find_if(all_formats, [head](const Format& each) { return each.fits(head); });
  if (!format.refusal.empty()) throw InputError{"{}", format.refusal};
  return format;
}

bool is_last_resort(const Format& format) {
  return &format == &all_formats.back();
}

}  // namespace gcmeter::sources
