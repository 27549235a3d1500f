#include "sources/load/summary.hpp"

#include <algorithm>
#include <array>
#include <map>
#include <regex>

#include "core/parse.hpp"
#include "sources/text/scan.hpp"

namespace gcmeter::sources::load {
namespace {

using model::Measure;

/// A regular expression needs stack for each character.
constexpr std::size_t longest_searched = 2000;
constexpr const char* failed = "failed";

/// Every group of a pattern for `failed` counts, in each line.
const std::vector<Measure>& known_measures() {
  static const std::vector<Measure> known{
      // wrk and hey: "Requests/sec:   2980.12"
      {"throughput", R"(^\s*Requests/sec:\s+([\d.]+))"},
      // wrk: "     99%   31.00ms", and "    Latency     2.10ms    1.00ms  44.00ms   90.00%"
      {"p50", R"(^\s+50(?:\.0+)?%\s+([\d.]+)[um]?s)", true},
      {"p90", R"(^\s+90(?:\.0+)?%\s+([\d.]+)[um]?s)", true},
      {"p99", R"(^\s+99(?:\.0+)?%\s+([\d.]+)[um]?s)", true},
      {"latency_max", R"(^\s+Latency\s+\S+s\s+\S+s\s+([\d.]+)[um]?s)", true},
      {failed, R"(^\s+Non-2xx or 3xx responses: (\d+))"},
      {failed, R"(^\s+Socket errors: connect (\d+), read (\d+), write (\d+), timeout (\d+))"},
      // hey: "  99% in 0.0120 secs", "  [503]\t12 responses", and "  [12]\tGet ...: connection refused"
      {"p50", R"(^\s+50%+ in ([\d.]+) secs)", true},
      {"p90", R"(^\s+90%+ in ([\d.]+) secs)", true},
      {"p99", R"(^\s+99%+ in ([\d.]+) secs)", true},
      {"latency_max", R"(^\s+Slowest:\s+([\d.]+) secs)", true},
      {failed, R"(^\s+\[[45]\d\d\]\s+(\d+) responses)"},
      {failed, R"(^\s+\[(\d+)\]\s+[^\d\s])"},
      // ab: "Requests per second:    123.45 [#/sec] (mean)", and "  99%     12"
      {"throughput", R"(^Requests per second:\s+([\d.]+))"},
      {"p50", R"(^  50% +(\d+)$)", true, millisecond},
      {"p90", R"(^  90% +(\d+)$)", true, millisecond},
      {"p99", R"(^  99% +(\d+)$)", true, millisecond},
      {"latency_max", R"(^ 100% +(\d+) \(longest request\))", true, millisecond},
      {failed, R"(^(?:Non-2xx responses|Write errors):\s+(\d+))"},
      // It also calls an answer failed whose length differs from the first one's, as that of any dynamic page does.
      {failed, R"(^\s+\(Connect: (\d+), Receive: (\d+), Length: \d+, Exceptions: (\d+))"},
  };
  return known;
}

std::optional<std::int64_t> unit_at(std::string_view text) {
  constexpr auto units = std::to_array<std::pair<std::string_view, std::int64_t>>({{"ns", 1},
                                                                                   {"nano", 1},
                                                                                   {"us", microsecond},
                                                                                   {"\u00b5s", microsecond},
                                                                                   {"micro", microsecond},
                                                                                   {"ms", millisecond},
                                                                                   {"milli", millisecond},
                                                                                   {"sec", second}});
  skip_spaces(text);
  if (text.starts_with('s') && (text.size() == 1 || !is_letter(text[1]))) return second;
  const auto* const unit =
      std::ranges::find_if(units, [text](const auto& each) { return text.starts_with(each.first); });
  return unit == units.end() ? std::nullopt : std::optional{unit->second};
}

/// `rest` is what follows the group in its line, where the unit may be.
Result<double> figure_in(const std::string& group, std::string_view rest, const Measure& measure) {
  static const std::regex thousands{R"(,(\d\d\d)(?!\d))"};
  std::string number = std::regex_replace(group, thousands, "$1");
  std::ranges::replace(number, ',', '.');
  double value = 0;
  const auto [end, error] = std::from_chars(number.data(), number.data() + number.size(), value);
  if (error != std::errc{} || !(value >= 0) || value > 1e18)
    return failure("--measure {} matched something that is no number", measure.name);
  if (!measure.is_time) return value;
  const auto unit = measure.unit_ns ? measure.unit_ns : unit_at(std::string{end} + std::string{rest});
  if (!unit)
    return failure("the load prints {0} with no unit, so give one, as in --measure '{0}:ms=...'", measure.name);
  return value * static_cast<double>(*unit);
}

/// Nothing if no line has it.
Result<std::optional<double>> read_measure(std::string_view printed, const Measure& measure) {
  const std::regex pattern{measure.pattern};
  const bool adds_up = measure.name == failed;
  std::optional<double> figure;
  for (auto line = core::take_word(printed, "\r\n"); !line.empty(); line = core::take_word(printed, "\r\n")) {
    line = line.substr(0, longest_searched);
    std::cmatch match;
    if (!std::regex_search(line.begin(), line.end(), match, pattern)) continue;
    for (std::size_t group = 1; group < (adds_up ? match.size() : 2) && match[group].matched; ++group) {
      const auto value = figure_in(match.str(group), {match[group].second, line.end()}, measure);
      if (!value) return tl::unexpected{value.error()};
      figure = *value + (adds_up ? figure.value_or(0) : 0);
    }
  }
  return figure;
}

}  // namespace

Result<void> check(std::span<const Measure> measures) {
  for (const Measure& measure : measures) {
    try {
      if (std::regex{measure.pattern}.mark_count() == 0)
        return failure("--measure {} needs a group around the number, as in ([0-9.]+)", measure.name);
    } catch (const std::regex_error&) {
      return failure("--measure {} is not a regular expression", measure.name);
    }
  }
  return {};
}

Result<Summary> read_summary(std::string_view printed, std::span<const Measure> measures) {
  std::vector<Measure> all = known_measures();
  const std::size_t first_own = all.size();
  all.insert(all.end(), measures.begin(), measures.end());
  std::map<std::string, double> figures;
  Summary summary;
  for (std::size_t i = 0; i < all.size(); ++i) {
    const auto figure = read_measure(printed, all[i]);
    if (!figure) return tl::unexpected{figure.error()};
    if (all[i].name == failed) {
      summary.failed_requests += figure->value_or(0);
    } else if (const std::optional<double> value = *figure) {
      figures[all[i].name] = *value;
    } else if (i >= first_own) {
      return failure("--measure {} matched no line of the load's output", all[i].name);
    }
  }
  summary.figures = {figures.begin(), figures.end()};
  return summary;
}

}  // namespace gcmeter::sources::load
