#include <fmt/format.h>

#include <algorithm>

#include "output/compare/difference_verdict.hpp"
#include "output/compare/sheet.hpp"
#include "output/compare/values.hpp"
#include "output/export/json.hpp"
#include "output/text/words.hpp"

namespace gcmeter::output {
namespace {

using model::Change;
using model::Difference;
using model::Metric;

const char* verdict_word(Change::Verdict verdict) {
  return std::array{"unclear", "better", "worse", "lower", "higher"}.at(static_cast<std::size_t>(verdict));
}

/// The codes of one side's findings that the other has too, or lacks.
std::vector<std::string> codes_of(const Difference::Side& side, const Difference::Side& other, bool are_shared) {
  std::vector<std::string> codes;
  for (const model::Finding& finding : side.findings) {
    if ((std::ranges::count(other.findings, finding.code, &model::Finding::code) > 0) == are_shared)
      codes.push_back(finding.code);
  }
  return codes;
}

WallTime wall_of(const Difference::Side& side) {
  WallTime wall;
  for (const model::Run& run : side.runs)
    wall += std::max(run.wall.value_or(WallTime{}) - (run.window_start ? WallTime{} : side.warm_up), WallTime{});
  return wall;
}

std::string side_text(const Difference::Side& side) {
  const std::string text = fmt::format("{}{}: {} of {}", core::shorten_start(side.files.front(), 40),
                                       side.files.size() > 1 ? fmt::format(" and {} more", side.files.size() - 1) : "",
                                       core::duration_text(wall_of(side).ns()), counted(std::ssize(side.runs), "run"));
  return side.warm_up == WallTime{}
             ? text + ", with no warm-up left out"
             : text + fmt::format(", after a warm-up of {}", core::duration_text(side.warm_up.ns()));
}

/// One that spans a hundredfold says nothing.
std::string interval_cell(const Change& change) {
  const std::optional<model::Interval>& interval = change.ratio.interval;
  if (change.before <= 0 || !interval) return "-";
  return interval->high > 100 * std::max(interval->low, 0.1) ? "too wide" : interval_text(change.ratio, change_text);
}

Table changes_table(const Difference& difference) {
  Table table{{{"Figures", "Before", "After", "95% interval", ""}}};
  double least = 1;
  for (const Change& change : difference.changes) {
    table.rows.push_back({std::string{change.title}, value_text(change.unit, change.before),
                          value_text(change.unit, change.after), interval_cell(change), verdict_word(change.verdict)});
    if (change.least > 0) least = std::min(least, change.least);
  }
  if (std::ranges::none_of(difference.changes,
                           [](const Change& change) { return change.ratio.interval.has_value(); })) {
    for (Row& row : table.rows) row.erase(row.end() - 2);
  }
  table.sentences = {
      fmt::format("Before is {}. After is {}.", side_text(difference.before), side_text(difference.after))};
  if (std::min(difference.before.runs.size(), difference.after.runs.size()) < model::fewest_runs_to_judge) {
    table.sentences.push_back(fmt::format(
        "So few runs cannot show how runs vary. {}, and no change below {:.0f}% gets a verdict. With three runs a side "
        "that is 5%.",
        difference.are_jobs ? "Each is taken as one whole job, which has no interval"
                            : "The intervals are over blocks of time",
        100 * least));
  }
  return table;
}

/// Adds a table of the rows that changed, if any did.
void add_costs_table(Sheet& sheet, std::string heading, const std::vector<Difference::Cost>& costs) {
  Table table{{{std::move(heading), "Before", "After"}}, {"These are shares of wall time."}};
  for (const Difference::Cost& cost : costs) {
    if (!cost.has_changed) continue;
    table.rows.push_back({core::shorten(cost.title, 58), value_text(Metric::Unit::share, cost.before),
                          value_text(Metric::Unit::share, cost.after)});
  }
  if (table.rows.size() > 1) sheet.tables.push_back(std::move(table));
}

Json costs_json(const std::vector<Difference::Cost>& costs) {
  Json rows = Json::array();
  for (const auto& [name, title, before, after, has_changed] : costs)
    rows.push_back({{"name", name}, {"before_share", before}, {"after_share", after}, {"changed", has_changed}});
  return rows;
}

template <class Point>
Chart overlay(const Difference& difference, std::string title, Metric::Unit unit,
              std::vector<Point> model::Timeline::* list, double (*value)(const Point&)) {
  constexpr std::size_t most_points = 300;
  Chart chart{std::move(title), Metric::Unit::ns, unit};
  chart.axes = fmt::format("{} against the time since the run began.",
                           unit == Metric::Unit::ns ? "The length of each pause" : "The heap in use");
  for (const Difference::Side* side : {&difference.before, &difference.after}) {
    const model::Run& run = *std::ranges::max_element(side->runs, {}, &model::Run::wall);
    Chart::Series& series = chart.series.emplace_back(Chart::Series{fmt::format(
        "{}: {}", side == &difference.before ? "Before" : "After", core::shorten_start(side->files.front(), 30))});
    const model::Timeline timeline = model::thinned(run.timeline.value_or(model::Timeline{}), most_points);
    for (const Point& point : timeline.*list)
      series.points.push_back({static_cast<double>(time_in_run(run, point.at).ns()), value(point)});
  }
  return chart;
}

bool has_runs(const Difference& difference) {
  return !difference.before.runs.empty() && !difference.after.runs.empty();
}

std::vector<std::string> whole_verdict(const Difference& difference) {
  std::vector<std::string> verdict = has_runs(difference) ? verdict_of(difference) : std::vector<std::string>{};
  if (difference.contents) verdict.push_back(difference.contents->text);
  return verdict;
}

/// The classes or holders that changed most, either way.
template <class Item>
void add_growth_table(Sheet& sheet, const char* heading, std::vector<Item> items, std::int64_t Item::* size,
                      const auto& name) {
  constexpr std::size_t most_rows = 12;
  std::erase_if(items, [](const Item& item) { return item.growth.value_or(0) == 0; });
  std::ranges::stable_sort(items, std::greater{}, [](const Item& item) { return std::abs(item.growth.value_or(0)); });
  items.resize(std::min(items.size(), most_rows));
  Table table{{{heading, "Before", "After", "Change"}}};
  for (const Item& item : items) {
    const std::int64_t growth = item.growth.value_or(0);
    table.rows.push_back({core::shorten_start(name(item), 44), core::size_text(item.*size - growth),
                          core::size_text(item.*size), (growth < 0 ? '-' : '+') + core::size_text(std::abs(growth))});
  }
  if (!items.empty()) sheet.tables.push_back(std::move(table));
}

void add_contents_tables(Sheet& sheet, const model::HeapContents& contents) {
  add_growth_table(sheet, "Holders that changed", contents.holders, &model::Holder::retained,
                   [](const model::Holder& holder) { return holder.path.empty() ? holder.type : holder.path.back(); });
  add_growth_table(sheet, "Classes that changed", contents.classes, &model::ClassSize::bytes,
                   [](const model::ClassSize& each) { return each.type; });
}

Sheet difference_sheet(const Difference& difference) {
  Sheet sheet{.command = "diff", .verdict = whole_verdict(difference), .notes = difference.notes};
  if (difference.contents) add_contents_tables(sheet, *difference.contents);
  if (!has_runs(difference)) return sheet;
  Table setup{{{"Set-up", "Before", "After"}}};
  for (const auto& [name, before, after] : difference.setup) {
    if (name == "Options") {
      setup.sentences.push_back(fmt::format("Options that went: {}. Options that came: {}.", before, after));
    } else {
      setup.rows.push_back({name, before, after});
    }
  }
  if (difference.setup.empty())
    setup.sentences.emplace_back("No change in the JDK, the collector, the heap or the CPUs can be seen.");
  const auto add = [&setup](std::string_view what, const Difference::Side& side, const auto& codes) {
    for (const model::Finding& finding : side.findings) {
      if (std::ranges::count(codes, finding.code) > 0)
        setup.sentences.push_back(fmt::format("A finding {}: {} ({}).", what, finding.title, finding.code));
    }
  };
  add("went", difference.before, codes_of(difference.before, difference.after, false));
  add("stayed", difference.before, codes_of(difference.before, difference.after, true));
  add("came", difference.after, codes_of(difference.after, difference.before, false));
  if (setup.rows.size() == 1) setup.rows[0].resize(1);
  sheet.tables.insert(sheet.tables.begin(), {std::move(setup), changes_table(difference)});
  add_costs_table(sheet, "Stops that changed", difference.by_reason);
  add_costs_table(sheet, "Work that changed", difference.by_work);
  add_costs_table(sheet, "Phases behind it", difference.phases);
  sheet.charts = {
      overlay<model::Spike>(difference, "Pauses", Metric::Unit::ns, &model::Timeline::pauses,
                            [](const model::Spike& spike) { return static_cast<double>(spike.max.ns()); }),
      overlay<model::HeapPoint>(difference, "Heap after GC", Metric::Unit::bytes, &model::Timeline::heap,
                                [](const model::HeapPoint& point) { return static_cast<double>(point.after); })};
  return sheet;
}

std::string difference_json(const Difference& difference) {
  const auto side_json = [](const Difference::Side& side) {
    return Json{{"runs", side.runs.size()}, {"wall_ns", wall_of(side).ns()}, {"warm_up_ns", side.warm_up.ns()}};
  };
  Json document{
      {"diff_schema", 1},
      {"verdict", whole_verdict(difference)},
      {"before", side_json(difference.before)},
      {"after", side_json(difference.after)},
      {"setup", Json::array()},
      {"findings",
       {{"went", codes_of(difference.before, difference.after, false)},
        {"stayed", codes_of(difference.before, difference.after, true)},
        {"came", codes_of(difference.after, difference.before, false)}}},
      {"load_differs", load_differs(difference)},
      {"host_changed", difference.host_changed},
      {"jobs", difference.are_jobs},
      {"changes", Json::array()},
      {"phases", Json::array()},
      {"costs", {{"by_reason", costs_json(difference.by_reason)}, {"by_work", costs_json(difference.by_work)}}},
      {"notes", difference.notes}};
  for (const auto& [name, before, after] : difference.setup)
    document["setup"].push_back({{"name", name}, {"before", before}, {"after", after}});
  for (const Change& change : difference.changes) {
    document["changes"].push_back({{"metric", change.metric},
                                   {"unit", word_for(change.unit)},
                                   {"before", change.before},
                                   {"after", change.after},
                                   {"ratio", json(change.ratio, "value")},
                                   {"least_change", change.least},
                                   {"verdict", verdict_word(change.verdict)}});
    if (change.metric != "gc_cpu_rate") continue;
    // This row was released as gc_cpu, so it is repeated under that name for scripts.
    Json copy = document["changes"].back();
    copy.update({{"metric", "gc_cpu"}, {"same_as", change.metric}});
    document["changes"].push_back(std::move(copy));
  }
  if (difference.contents) document["heap_contents"] = Json::parse(contents_json(*difference.contents));
  for (const Difference::Cost& phase : difference.phases)
    document["phases"].push_back({{"name", phase.name}, {"before_share", phase.before}, {"after_share", phase.after}});
  return text_of(document);
}

}  // namespace

Documents documents_of(const Difference& difference) {
  return documents_of(difference_sheet(difference), difference_json(difference));
}

}  // namespace gcmeter::output
