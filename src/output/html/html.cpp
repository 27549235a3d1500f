#include "output/html/html.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>

#include "core/groups.hpp"
#include "core/text.hpp"
#include "model/vocabulary.hpp"
#include "output/export/json.hpp"
#include "output/html/page_assets.hpp"
#include "output/text/words.hpp"

namespace gcmeter::output {
namespace {

/// The others are in the sums alone.
constexpr std::size_t most_runs = 12;

/// The runs with the longest stops, in their order.
std::vector<std::size_t> runs_to_show(const std::vector<model::Run>& runs) {
  std::vector<std::size_t> shown(runs.size());
  std::iota(shown.begin(), shown.end(), 0);
  std::ranges::stable_sort(shown, std::greater{}, [&](std::size_t i) {
    return std::pair{runs[i].worst_stops.empty() ? WallTime{} : runs[i].worst_stops.front().stopped, runs[i].wall};
  });
  shown.resize(std::min(shown.size(), most_runs));
  std::ranges::sort(shown);
  return shown;
}

std::string words_json(std::string_view title, std::size_t number) {
  return fmt::format(R"({{"title":{},"number":{}}})", json_string(core::printable(title)), number);
}

/// Pairs of a word and its title.
template <class Key>
std::string titles_json(const auto& titles) {
  std::vector<std::string> pairs;
  pairs.reserve(titles.size());
  for (const Key key : model::Each<Key>::keys)
    pairs.push_back(fmt::format(R"(["{}","{}"])", model::word_for(key), titles.at(static_cast<std::size_t>(key))));
  return fmt::format("[{}]", fmt::join(pairs, ","));
}

std::string labels_json() {
  std::vector<std::string> labels;
  labels.reserve(core::groups::standard.size());
  for (const auto& group : core::groups::standard)
    labels.push_back(fmt::format(R"(["{}","{}"])", group.name, group.label));
  std::vector<std::string> causes;
  for (std::size_t i = 0; i < model::words_for(model::Cause{}).size() + model::later_words<model::Cause>().size();
       ++i) {
    const auto cause = static_cast<model::Cause>(i);
    causes.push_back(fmt::format(R"(["{}","{}"])", model::word_for(cause), model::title_of(cause)));
  }
  return fmt::format(R"("groups":[{}],"causes":[{}],"reasons":{},"work":{})", fmt::join(labels, ","),
                     fmt::join(causes, ","), titles_json<model::Reason>(model::reason_titles),
                     titles_json<model::Work>(model::work_titles));
}

}  // namespace

std::string page(std::string_view title, std::string_view json, std::initializer_list<std::string_view> scripts) {
  // In JSON a "<" can only be in a string, where its escape means the same.
  return fmt::format(R"(<!DOCTYPE html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; script-src 'unsafe-inline'; style-src 'unsafe-inline'; img-src data:">
<link rel="icon" href="data:,">
<title>{} - gcmeter</title>
<style>{}</style>
</head>
<body>
<noscript>This report is drawn by a script inside the file. It needs no network.</noscript>
<script type="application/json" id="data">{}</script>
<script>{}</script>
</body>
</html>
)",
                     core::escaped(core::printable(title), {{'<', "&lt;"}, {'&', "&amp;"}}), assets::styles,
                     core::escaped(json, {{'<', "\\u003c"}}), fmt::join(scripts, "</script>\n<script>"));
}

std::string profile_html(const model::Profile& profile, bool with_arguments) {
  const std::string title =
      profile.runs.size() > 1 ? fmt::format("All {} runs", profile.runs.size()) : heading(profile.total);
  model::Profile shown{.total = profile.total, .command = profile.command};
  std::vector<std::string> words{words_json(title, 0)};
  for (const std::size_t i : runs_to_show(profile.runs)) {
    shown.runs.push_back(profile.runs[i]);
    words.push_back(words_json(heading(profile.runs[i]), i + 1));
  }
  const JsonStyle style{.one_line = true, .with_arguments = with_arguments, .timeline_points = model::points_in_a_page};
  const std::string json = fmt::format(R"({{{},"run_count":{},"words":[{}],"profile":{}}})", labels_json(),
                                       profile.runs.size(), fmt::join(words, ","), profile_json(shown, style));
  return page(title, json, {assets::dygraphs_script, assets::common_script, assets::report_script});
}

}  // namespace gcmeter::output
