#include "output/compare/sheet.hpp"
#include "output/compare/values.hpp"

namespace gcmeter::output {
namespace {

using core::size_text;
using model::HeapCost;
using model::Predicted;
using model::ServiceSizing;
using SizingUnit = model::Metric::Unit;

std::string share_text(double share) {
  return value_text(SizingUnit::share, share);
}

/// "0.6-1.4%": the unit stands once where both ends have the same.
std::string range_text(const Predicted& figure, const std::function<std::string(double)>& format) {
  std::string low = format(figure.low);
  const std::string high = format(figure.high);
  const auto unit_at = [](const std::string& text) {
    return std::min(text.find_first_not_of("0123456789.<"), text.size());
  };
  if (low.substr(unit_at(low)) == high.substr(unit_at(high))) low.resize(unit_at(low));
  return low + '-' + high;
}

std::string rough_number(double value) {
  return value < 10 ? fmt::format("{:.2g}", value) : fmt::format("{:.0f}", value);
}

std::vector<std::string> verdict_for(const ServiceSizing& service) {
  if (!service.advice) return {"No heap can be advised. " + service.refusal};
  const model::SizeAdvice& advice = *service.advice;
  const Predicted& share = advice.cost.stopped_share;
  const std::int64_t saved = service.present_heap - advice.heap;
  std::string change = saved > 0 ? "saves " + size_text(saved) : "takes " + size_text(-saved) + " more";
  if (saved == 0) change = "is the heap that it has";
  if (saved != 0 && service.replicas > 1) change += fmt::format(" in each of {} replicas", service.replicas);
  const auto largest =
      std::ranges::find_if(advice.options, [](const std::string& each) { return each.starts_with("-Xmx"); });
  return {fmt::format("Use {} in a container of {}. That {}, and stops the application for {} of the time ({} to {}), "
                      "against {} now.",
                      largest == advice.options.end() ? size_text(advice.heap) : *largest, size_text(advice.container),
                      change, share_text(share.estimate), share_text(share.low), share_text(share.high),
                      share_text(service.present_share.value_or(0))),
          fmt::format("It is sized for the busiest stretch, from {} to {} of this run of {}. A busier day needs more.",
                      core::moment_text(service.busiest_from.ns()), core::moment_text(service.busiest_to.ns()),
                      core::duration_text(service.wall.ns()))};
}

Table curve_table(const ServiceSizing& service) {
  Table table{{{"Heap", "Collections/s", "Stopped", "Long pauses", "GC CPUs"}}};
  bool has_cpu = false;
  for (const auto& [heap, cost] : service.sizes) {
    std::string label = size_text(heap);
    if (service.advice && heap == service.advice->heap) label += " advised";
    if (heap == service.present_heap) label += " now";
    if (cost && cost->is_tight) label += " *";
    Row& row = table.rows.emplace_back(Row{label, "too small", "-", "-", "-"});
    if (!cost) continue;
    row = {
        label, range_text(cost->collections_per_second, rough_number), range_text(cost->stopped_share, share_text),
        range_text(cost->long_pause,
                   [](double ns) { return ns < 1e9 ? rough_number(ns / 1e6) + " ms" : rough_number(ns / 1e9) + " s"; }),
        cost->gc_cpus ? range_text(*cost->gc_cpus, rough_number) : "-"};
    has_cpu |= cost->gc_cpus.has_value();
  }
  for (Row& row : table.rows) row.resize(has_cpu ? 5 : 4);
  table.sentences = {
      fmt::format("Each is for the same work as a whole, with -Xms equal to -Xmx. At most {} were alive.",
                  size_text(service.live_at_most))};
  if (std::ranges::any_of(service.sizes, [](const model::HeapSize& each) { return each.cost && each.cost->is_tight; }))
    table.sentences.emplace_back("* It has no margin against stalls, full collections or a lack of memory.");
  return table;
}

Chart curve_chart(const ServiceSizing& service, const char* title, SizingUnit unit, Predicted HeapCost::* figure) {
  Chart chart{title, SizingUnit::bytes, unit, true, {{"Estimate"}, {"Low"}, {"High"}}};
  for (const auto& [heap, cost] : service.sizes) {
    if (!cost) continue;
    const auto x = static_cast<double>(heap);
    const Predicted& own = *cost.*figure;
    chart.series[0].points.push_back(
        {x, own.estimate, service.advice && heap == service.advice->heap, heap == service.present_heap ? "now" : ""});
    chart.series[1].points.push_back({x, own.low});
    chart.series[2].points.push_back({x, own.high});
  }
  return chart;
}

void add_service(Sheet& sheet, const ServiceSizing& service) {
  sheet.verdict = verdict_for(service);
  sheet.notes.insert(sheet.notes.begin(), service.notes.begin(), service.notes.end());
  if (service.sizes.empty()) return;
  sheet.tables = {curve_table(service)};
  sheet.charts = {curve_chart(service, "Time stopped, by heap size", SizingUnit::share, &HeapCost::stopped_share),
                  curve_chart(service, "Collections a second", SizingUnit::count, &HeapCost::collections_per_second),
                  curve_chart(service, "Long pauses", SizingUnit::ns, &HeapCost::long_pause)};
  if (!service.advice) return;
  const model::SizeAdvice& advice = *service.advice;
  sheet.paste = fmt::format("{}", fmt::join(advice.options, " "));
  sheet.manifest = fmt::format(
      "# For Kubernetes. In place of -Xms and -Xmx, these give the same heap:\n# {}\n"
      "resources:\n  requests:\n    memory: {}Mi\n  limits:\n    memory: {}Mi\n",
      advice.share_options, advice.container >> 20U, advice.container >> 20U);
  if (advice.container_is_estimated)
    sheet.notes.emplace_back(
        "The memory beside the heap is an estimate, which leaves out direct buffers and native libraries. "
        "The recorder's files have it measured, and so does `gcmeter memory PID`.");
}

std::int64_t total_saved(const model::Sizing& sizing) {
  std::int64_t saved = 0;
  for (const ServiceSizing& service : sizing.services) saved += std::max<std::int64_t>(service.saved(), 0);
  return saved;
}

void add_fleet(Sheet& sheet, const model::Sizing& sizing) {
  Table table{{{"Service", "Replicas", "Heap now", "Advised", "Container", "Saved"}}};
  std::int64_t advised = 0;
  for (const ServiceSizing& service : sizing.services) {
    Row& row =
        table.rows.emplace_back(Row{core::shorten_start(service.name, 24), std::to_string(service.replicas),
                                    service.present_heap > 0 ? size_text(service.present_heap) : "-", "-", "-", "-"});
    if (!service.advice) {
      table.sentences.push_back(fmt::format("{}: {}", service.name, service.refusal));
      continue;
    }
    ++advised;
    row[3] = size_text(service.advice->heap);
    row[4] = size_text(service.advice->container) + (service.advice->container_is_estimated ? "~" : "");
    row[5] = (service.saved() < 0 ? "-" : "") + size_text(std::abs(service.saved()));
  }
  if (std::ranges::any_of(table.rows, [](const Row& row) { return row[4].ends_with('~'); }))
    table.sentences.emplace_back("~ The memory beside that heap is an estimate.");
  sheet.verdict = {fmt::format("{} of heap can be saved. {} of the {} services could be sized.",
                               size_text(total_saved(sizing)), advised, sizing.services.size()),
                   "Each is sized for the busiest stretch of its busiest replica, and a busier day needs more. For the "
                   "curve and the "
                   "options of one, give only its files or its --name."};
  sheet.tables = {std::move(table)};
}

Json predicted_json(const std::optional<Predicted>& figure) {
  return figure ? Json{{"low", figure->low}, {"estimate", figure->estimate}, {"high", figure->high}} : Json{};
}

Json size_json(std::int64_t heap, const std::optional<HeapCost>& cost) {
  const auto figure = [&cost](Predicted HeapCost::* member) { return cost ? predicted_json(*cost.*member) : Json{}; };
  return {{"heap_bytes", heap},
          {"collections_per_second", figure(&HeapCost::collections_per_second)},
          {"stopped_share", figure(&HeapCost::stopped_share)},
          {"busiest_stopped_share", figure(&HeapCost::busiest_share)},
          {"long_pause_ns", figure(&HeapCost::long_pause)},
          {"gc_cpus", cost ? predicted_json(cost->gc_cpus) : Json{}},
          {"tight", !cost || cost->is_tight}};
}

Json service_json(const ServiceSizing& service) {
  Json object{{"name", service.name},
              {"collector", service.collector},
              {"replicas", service.replicas},
              {"present_heap_bytes", service.present_heap > 0 ? Json(service.present_heap) : Json{}},
              {"present_stopped_share", or_null(service.present_share)},
              {"live_at_most_bytes", service.live_at_most > 0 ? Json(service.live_at_most) : Json{}},
              {"busiest", service.sizes.empty()
                              ? Json{}
                              : Json{{"from_ns", service.busiest_from.ns()}, {"to_ns", service.busiest_to.ns()}}},
              {"sizes", Json::array()},
              {"recommendation", nullptr},
              {"refusal", service.advice ? Json{} : Json(service.refusal)}};
  for (const auto& [heap, cost] : service.sizes) object["sizes"].push_back(size_json(heap, cost));
  if (const auto& advice = service.advice) {
    Json& advised = object["recommendation"] = size_json(advice->heap, advice->cost);
    advised.update({{"container_bytes", advice->container},
                    {"container_is_estimated", advice->container_is_estimated},
                    {"options", advice->options},
                    {"share_options", advice->share_options}});
  }
  return object;
}

}  // namespace

Documents documents_of(const model::Sizing& sizing) {
  const bool is_one = sizing.services.size() == 1;
  Sheet sheet{.command = "size", .notes = sizing.notes};
  is_one ? add_service(sheet, sizing.services.front()) : add_fleet(sheet, sizing);
  Json services = Json::array();
  for (const ServiceSizing& service : sizing.services) services.push_back(service_json(service));
  const Json document{{"size_schema", 1},
                      {"verdict", sheet.verdict},
                      {"sizes", is_one ? services[0]["sizes"] : Json::array()},
                      {"recommendation", is_one ? services[0]["recommendation"] : Json{}},
                      {"saved_bytes", total_saved(sizing)},
                      {"services", services},
                      {"notes", sheet.notes}};
  return documents_of(sheet, text_of(document));
}

}  // namespace gcmeter::output
