#include "output/compare/sheet.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "core/text.hpp"
#include "output/compare/values.hpp"
#include "output/html/html.hpp"
#include "output/html/page_assets.hpp"
#include "output/text/words.hpp"

namespace gcmeter::output {
namespace {

std::string sheet_text(const Sheet& sheet) {
  std::string verdict;
  for (const std::string& sentence : sheet.verdict)
    verdict += wrap(verdict.empty() ? "Verdict: " : "         ", sentence);
  if (!sheet.paste.empty()) verdict += '\n' + core::printable(sheet.paste) + '\n';
  std::string text;
  for (const Table& table : sheet.tables) text += plain_text(table, 20);
  if (!sheet.manifest.empty()) text += '\n' + sheet.manifest;
  if (!sheet.notes.empty()) text += '\n';
  for (const std::string& note : sheet.notes) text += wrap("Note: ", note);
  return sheet.ends_with_verdict ? text + '\n' + verdict : verdict + text;
}

std::string sheet_markdown(const Sheet& sheet) {
  std::string text = fmt::format("### gcmeter {}\n", sheet.command);
  for (const std::string& sentence : sheet.verdict)
    text += &sentence == sheet.verdict.data() ? "\n**" + markdown(sentence) + "**\n" : '\n' + markdown(sentence) + '\n';
  if (!sheet.paste.empty()) text += "\n    " + core::printable(sheet.paste) + '\n';
  for (const Table& table : sheet.tables) text += markdown(table);
  if (!sheet.manifest.empty()) text += "\n```yaml\n" + sheet.manifest + "```\n";
  for (const std::string& note : sheet.notes) text += '\n' + markdown(note) + '\n';
  return text;
}

std::string sheet_html(const Sheet& sheet) {
  Json document{{"command", sheet.command},   {"verdict", sheet.verdict}, {"paste", sheet.paste},
                {"manifest", sheet.manifest}, {"notes", sheet.notes},     {"tables", Json::array()},
                {"charts", Json::array()}};
  for (const Table& table : sheet.tables) {
    Json rows = Json::array();
    for (const Row& row : table.rows) rows.push_back(Json(row));
    document["tables"].push_back({{"rows", rows}, {"sentences", table.sentences}});
  }
  for (const Chart& chart : sheet.charts) {
    Json all = Json::array();
    for (const Chart::Series& series : chart.series) {
      Json points = Json::array();
      for (const Chart::Point& point : series.points)
        points.push_back({{"x", point.x},
                          {"y", point.y},
                          {"marked", point.is_marked},
                          {"label", point.label},
                          {"failed", point.has_failed}});
      all.push_back({{"name", series.name}, {"points", points}});
    }
    document["charts"].push_back({{"title", chart.title},
                                  {"across", word_for(chart.across)},
                                  {"up", word_for(chart.up)},
                                  {"log", chart.across_is_log},
                                  {"axes", chart.axes},
                                  {"series", all}});
  }
  return page(sheet.command, text_of(document, -1), {assets::common_script, assets::sheet_script});
}

}  // namespace

std::string plain_text(Table table, std::size_t label_width) {
  std::vector<std::size_t> widths(table.rows[0].size());
  for (Row& row : table.rows) {
    row[0] = (&row == table.rows.data() ? "" : "  ") + core::printable(row[0]);
    for (std::size_t i = 0; i < row.size(); ++i) widths[i] = std::max(widths[i], core::columns(row[i]));
  }
  std::string text = "\n";
  for (const Row& row : table.rows) {
    text += core::align_left(row[0], std::max(widths[0], label_width));
    for (std::size_t i = 1; i < row.size(); ++i) text += "  " + core::align_right(row[i], widths[i]);
    text.erase(text.find_last_not_of(' ') + 1) += '\n';
  }
  for (const std::string& sentence : table.sentences) text += wrap("  ", sentence);
  return text;
}

std::string markdown(std::string_view words) {
  std::string text;
  for (const char c : core::printable(words)) {
    const bool is_markup = std::string_view{"\\`*_[]<>|&~$#@!"}.find(c) != std::string_view::npos;
    text += is_markup ? fmt::format("&#{};", int{c}) : std::string{c};
  }
  return text;
}

std::string markdown(const Table& table) {
  std::string text;
  for (const Row& row : table.rows) {
    for (const std::string& cell : row) text += "| " + markdown(cell) + ' ';
    text += "|\n";
    if (&row != table.rows.data()) continue;
    text += "|---|";
    for (std::size_t i = 1; i < row.size(); ++i) text += "--:|";
    text += '\n';
  }
  return fmt::format("\n{}\n{}\n", text, markdown(fmt::format("{}", fmt::join(table.sentences, " "))));
}

Documents documents_of(const Sheet& sheet, std::string json) {
  return {sheet_text(sheet), std::move(json), sheet_markdown(sheet), sheet_html(sheet)};
}

}  // namespace gcmeter::output
