#include "findings/stops.hpp"
#include "runtimes/hotspot/sizing.hpp"

namespace gcmeter::runtimes::hotspot {
namespace {

std::optional<Found> find_string_table(const Case& c) {
  auto found = costly_parts(c, {Part::strings}, "The table of interned strings", heavy_in(model::Work::strings));
  if (found && jvm_of(c.run).is_legacy())
    found->add(
        "Each young pause scans that table too, so those grow with it until a collection of the old generation.");
  return found;
}

}  // namespace

constinit const FindingKind string_table{
    .code = "string_table",
    .title = "Interned strings fill the pauses",
    .found_when = "The time for the tables of strings and symbols matters.",
    .cause = "The program interns very many strings.",
    .usual_cure = "Intern fewer, or raise `-XX:StringTableSize`.",
    .find = find_string_table,
    .remedy =
        "Stop calling String.intern() on strings that seldom repeat. Parsers do so with the names in their input, as "
        "Jackson does unless INTERN_FIELD_NAMES is off. A smaller young generation would scan the table more often, "
        "and -XX:StringTableSize only makes lookups quicker.",
    .needs = FindingKind::Needs::phases,
};

}  // namespace gcmeter::runtimes::hotspot
