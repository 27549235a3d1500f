#include "sources/untangle/streams.hpp"

#include <unordered_map>

#include "sources/text/lines.hpp"

namespace gcmeter::sources::untangle {
namespace {

constexpr std::size_t most_streams = 20'000;

void deal_file(const input::Input& input, std::size_t file, Shelf& shelf, Streams& streams) {
  const auto bytes = input.open();
  Lines lines{*bytes};
  hotspot_log::LineSurvey survey;
  std::unordered_map<std::string, Tape*> by_labels;
  std::string key;
  while (const auto line = lines.next()) {
    const Entry entry{
        survey.facts_of(*line),    static_cast<std::uint32_t>(lines.number()), 0, static_cast<std::uint16_t>(file), 0,
        lines.continues_a_record()};
    const Labels labels = lines.labels();
    key.assign(labels.file).append(1, '\n').append(labels.origin);
    const std::size_t without_writer = key.size();
    if (!survey.writer().empty()) key.append(labels.origin.empty() ? "" : " ").append(survey.writer());
    auto found = by_labels.find(key);
    // The application's own lines may have words in brackets too.
    if (found == by_labels.end() && entry.kind == LineKind::other) found = by_labels.find(key.erase(without_writer));
    if (found == by_labels.end()) {
      if (streams.all.size() == most_streams)
        throw InputError{"more than {} streams of pods, hosts or files, the limit", most_streams};
      streams.all.push_back({key.substr(labels.file.size() + 1), std::make_shared<Tape>(shelf)});
      found = by_labels.emplace(key, streams.all.back().tape.get()).first;
    }
    if (entry.hint != 0 && streams.hints.size() < most_streams) streams.hints.try_emplace(entry.hint, survey.hint());
    found->second->append(entry, *line);
  }
  for (const auto& [labels, tape] : by_labels) tape->seal();
  input::warn_of_damage(input.name, *bytes, streams.warnings.emplace_back());
}

}  // namespace

Streams deal_into_streams(std::span<const input::Input> inputs, Shelf& shelf) {
  Streams streams;
  for (std::size_t file = 0; file < inputs.size(); ++file)
    input::naming_errors(inputs[file].name, [&] { deal_file(inputs[file], file, shelf, streams); });
  return streams;
}

}  // namespace gcmeter::sources::untangle
