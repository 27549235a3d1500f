#include "sources/requests/reader.hpp"

#include <algorithm>
#include <ranges>
#include <set>

#include "core/parse.hpp"
#include "model/sums.hpp"
#include "sources/input/inputs.hpp"
#include "sources/requests/layout.hpp"
#include "sources/requests/request_store.hpp"
#include "sources/requests/stamps.hpp"
#include "sources/text/scan.hpp"

namespace gcmeter::sources::requests {
namespace {

constexpr std::int64_t longest_request = 30LL * 86400 * second;

/// The largest power of ten, up to a second, of which all times so far are multiples.
class Step {
 public:
  void add(std::int64_t ns) {
    while (step_ > microsecond && ns % step_ != 0) step_ /= 10;
  }
  std::int64_t ns() const { return step_; }

 private:
  std::int64_t step_ = second;
};

/// A spreadsheet may write 1234 as "1,234", "1.234" or "1 234". That shows only in a whole column: its other numbers
/// are whole, where decimals would differ in their digits or all have three.
class Grouping {
 public:
  void add(std::string_view number) {
    const auto digits = static_cast<std::size_t>(std::ranges::find_if_not(number, is_digit) - number.begin());
    const std::size_t last_group =
        number.size() -
        static_cast<std::size_t>(std::ranges::find_if_not(number | std::views::reverse, is_digit) - number.rbegin());
    if (digits == 0) return;
    const bool is_whole = digits == number.size();
    const bool is_grouped = !is_whole && digits <= 3 && number[0] != '0' && last_group + 3 == number.size();
    has_whole_ |= is_whole;
    has_grouped_ |= is_grouped;
    has_others_ |= is_whole ? digits > 3 : !is_grouped;
  }
  bool is_seen() const { return has_whole_ && has_grouped_ && !has_others_; }

 private:
  bool has_whole_ = false;
  bool has_grouped_ = false;
  bool has_others_ = false;
};

/// What one file turned out to hold.
struct Tally {
  std::int64_t requests = 0;
  std::int64_t with_dates = 0;
  std::int64_t without_stamp = 0;
  std::int64_t without_duration = 0;
  std::int64_t first_unread_line = 0;
  Step stamp_step{};
  Step duration_step{};
  Grouping grouping{};
  bool assumed_a_zone = false;
};

Tally read_rows(Rows& rows, const model::RequestFiles& given, RequestStore& store) {
  const Layout layout = layout_of(rows, given);
  StampReader stamps{layout.stamp_unit_ns};
  Tally tally;
  do {
    if (layout.filter && rows.value(layout.filter->place) != layout.filter->value) continue;
    const auto stamp = stamps.read(rows.value(layout.stamp));
    const std::string_view written = rows.value(layout.duration);
    const auto duration = time_in(written, layout.duration_unit_ns);
    tally.grouping.add(written);
    if (!stamp || !duration || *duration > longest_request) {
      ++(stamp ? tally.without_duration : tally.without_stamp);
      if (tally.first_unread_line == 0) tally.first_unread_line = rows.line_number();
      continue;
    }
    ++tally.requests;
    tally.with_dates += *stamp >= earliest_date ? 1 : 0;
    tally.stamp_step.add(*stamp);
    tally.duration_step.add(*duration);
    const std::int64_t start = *stamp + given.shift.ns() - (layout.stamps_the_end ? *duration : 0);
    store.add({start, start + *duration});
  } while (rows.next());
  tally.assumed_a_zone = stamps.assumed_a_zone();
  return tally;
}

void check(const Tally& tally) {
  if (tally.grouping.is_seen())
    throw InputError{
        "its durations seem to have a separator of thousands, which may be a decimal one. Save it without"};
  if (tally.without_stamp > tally.requests)
    throw InputError{
        "most lines have no time stamp in that field, from line {} on. A number that does not count from 1970 needs "
        "its "
        "unit, as in --request-start 1:ms",
        tally.first_unread_line};
  if (tally.without_duration > tally.requests)
    throw InputError{"most lines have no duration in that field, from line {} on. Check --request-duration",
                     tally.first_unread_line};
  if (tally.with_dates > 0 && tally.with_dates < tally.requests)
    throw InputError{"only some of its time stamps count from 1970. Check the field and its unit"};
  constexpr std::int64_t too_many_for_chance = 20;
  if (tally.duration_step.ns() == second && tally.requests > too_many_for_chance)
    throw InputError{
        "all its durations are whole seconds, which shows no stop. Check the field and unit of --request-duration, or "
        "log %D in place of %T"};
}

void add_notes(const Tally& tally, std::string_view file, std::vector<std::string>& notes) {
  if (const std::int64_t unread = tally.without_stamp + tally.without_duration; unread > 0)
    notes.push_back(fmt::format("In {}, {} no time stamp or no duration. The first is line {}.", file,
                                unread == 1 ? "1 line has" : fmt::format("{} lines have", unread),
                                tally.first_unread_line));
  if (tally.assumed_a_zone)
    append_new(notes, {"The dates of the requests have no zone, and are taken to be in that of this machine."});
}

}  // namespace

model::RequestLog read(const model::RequestFiles& files) {
  const auto store = std::make_shared<RequestStore>();
  model::RequestLog log{[store](const model::RequestLog::OnRequests& on_requests) { store->read(on_requests); }};
  std::vector<model::Warning> warnings;
  std::multiset<bool> have_dates;
  for (const input::Input& file : input::find_inputs(files.paths, warnings)) {
    input::naming_errors(file.name, [&] {
      const auto stream = file.open();
      const auto rows = Rows::of(*stream);
      const Tally tally = rows ? read_rows(*rows, files, *store) : Tally{};
      check(tally);
      add_notes(tally, core::base_name(file.name), log.notes);
      input::warn_of_damage(file.name, *stream->damage, warnings);
      if (tally.requests == 0) return;
      have_dates.insert(tally.with_dates > 0);
      log.stamp_step = std::max(log.stamp_step, tally.stamp_step.ns());
      log.duration_step = std::max(log.duration_step, std::min(tally.duration_step.ns(), millisecond));
    });
  }
  if (have_dates.empty()) throw InputError{"no requests in {}", fmt::join(files.paths, ", ")};
  log.has_dates = !have_dates.contains(false);
  if (!log.has_dates && have_dates.size() > 1)
    throw InputError{"a file of requests whose times count from its own start cannot be read with another"};
  for (const model::Warning& warning : warnings) log.notes.push_back(warning.message);
  store->finish();
  return log;
}

}  // namespace gcmeter::sources::requests
