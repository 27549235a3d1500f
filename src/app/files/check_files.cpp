#include <algorithm>
#include <filesystem>
#include <map>
#include <numeric>
#include <set>

#include "analysis/compare/gate.hpp"
#include "analysis/diagnose/conclude.hpp"
#include "analysis/diagnose/diagnose.hpp"
#include "analysis/merge/run_identity.hpp"
#include "app/files/read_files.hpp"
#include "app/files/report_inputs.hpp"
#include "model/sums.hpp"

namespace gcmeter::app {
namespace {

namespace fs = std::filesystem;
using analysis::RecordedRun;

std::vector<std::string> files_of(const RecordedRun& recorded, const FileContents& contents) {
  if (recorded.profile) return {contents.profiles[*recorded.profile].file};
  std::vector<std::string> files;
  files.reserve(recorded.run.sources.size());
  for (const model::Source& source : recorded.run.sources) files.push_back(source.path);
  return files;
}

/// Two profiles of one JVM may be measurements of their own, so only a copy is the same sample.
bool belong_together(const RecordedRun& a, const RecordedRun& b, const FileContents& contents) {
  if (!a.profile || !b.profile) return analysis::are_same_run(a, b) == true;
  const model::Run& one = contents.profiles[*a.profile].profile.total;
  const model::Run& other = contents.profiles[*b.profile].profile.total;
  return one.start_time == other.start_time && one.wall == other.wall && one.subject.pid == other.subject.pid &&
         model::sample_of(one) == model::sample_of(other);
}

/// For each run, the first of those that it shares a file or a JVM with, directly or through others.
std::vector<std::size_t> groups_of(const FileContents& contents) {
  const std::vector<RecordedRun>& runs = contents.runs;
  std::vector<std::size_t> groups(runs.size());
  std::iota(groups.begin(), groups.end(), 0);
  const auto join = [&](std::size_t a, std::size_t b) {
    const auto [first, second] = std::minmax({groups[a], groups[b]});
    if (first != second) std::ranges::replace(groups, second, first);
  };
  std::map<std::string, std::size_t> by_file;
  for (std::size_t i = 0; i < runs.size(); ++i) {
    for (const std::string& file : files_of(runs[i], contents)) join(i, by_file.try_emplace(file, i).first->second);
    for (std::size_t j = 0; j < i; ++j) {
      if (groups[i] != groups[j] && belong_together(runs[i], runs[j], contents)) join(i, j);
    }
  }
  return groups;
}

/// The files of one sample.
struct Group {
  FileContents contents;
  std::vector<std::string> files;
};

std::vector<Group> split(FileContents all) {
  const std::vector<std::size_t> numbers = groups_of(all);
  std::map<std::size_t, Group> groups;
  std::set<std::size_t> profiles_taken;
  for (std::size_t i = 0; i < numbers.size(); ++i) {
    Group& group = groups[numbers[i]];
    RecordedRun& run = all.runs[i];
    append_new(group.files, files_of(run, all));
    if (run.profile && profiles_taken.insert(*run.profile).second)
      group.contents.profiles.push_back(all.profiles[*run.profile]);
    group.contents.runs.push_back(std::move(run));
  }
  std::vector<Group> list;
  list.reserve(groups.size());
  for (auto& [number, group] : groups) list.push_back(std::move(group));
  return list;
}

/// A second `compare --save` may have measured other code, so in each folder only the latest counts.
void drop_earlier_comparisons(std::vector<Group>& groups, std::vector<std::string>& warnings) {
  using Start = std::optional<std::chrono::system_clock::time_point>;
  const auto folder_of = [](const Group& group) { return fs::path{group.files.front()}.parent_path(); };
  const auto saved_at = [](const Group& group) -> Start {
    if (group.contents.profiles.empty()) return std::nullopt;
    const auto& saved_by = group.contents.profiles.front().profile.saved_by;
    return saved_by ? Start{saved_by->start_time} : std::nullopt;
  };
  std::map<fs::path, Start> latest;
  for (const Group& group : groups) latest[folder_of(group)] = std::max(latest[folder_of(group)], saved_at(group));
  std::map<fs::path, std::size_t> dropped;
  std::erase_if(groups, [&](const Group& group) {
    const bool is_earlier = saved_at(group) && saved_at(group) < latest[folder_of(group)];
    if (is_earlier) ++dropped[folder_of(group)];
    return is_earlier;
  });
  for (const auto& [folder, count] : dropped) {
    warnings.push_back(
        fmt::format("{} of the runs in {} are from an earlier `compare --save`, and are left out. To pool runs, save "
                    "them in folders of their own, and give each",
                    count, folder.empty() ? "." : folder.string()));
  }
}

analysis::GateSample sample_of(Group group, std::span<const model::Warning> file_warnings,
                               std::vector<std::string>& warnings) {
  const std::string name =
      group.files.front() + (group.files.size() > 1 ? fmt::format(" and {} more", group.files.size() - 1) : "");
  model::Profile profile = combine(std::move(group.contents));
  append_new(profile.total.warnings, {file_warnings.begin(), file_warnings.end()});
  analysis::conclude(profile);
  for (const model::Warning& warning : profile.total.warnings) {
    if (model::NoteKind::traits_of(warning).concerns_a_gate)
      warnings.push_back(fmt::format("{}: {}", name, warning.message));
  }
  return {name, std::move(profile)};
}

std::vector<analysis::GateSample> read_side(std::span<const std::string> paths, const model::Query& query,
                                            std::vector<std::string>& warnings) {
  if (paths.empty()) return {};
  std::vector<model::Warning> file_warnings;
  const std::vector<sources::input::Input> inputs = sources::input::find_inputs(files_at(paths), file_warnings);
  FileContents contents = read_inputs(inputs, query);
  for (const sources::input::Input& input : inputs) {
    // A log that has just been rotated is empty. Any other file without data may be that of a run which failed.
    std::error_code error;
    const bool is_rotated = fs::is_empty(input.name, error) &&
                            std::ranges::count(inputs, input.name + ".0", &sources::input::Input::name) > 0;
    const auto is_this = [&](const std::string& name) {
      return name == input.name || name.starts_with(input.name + " (");
    };
    if (!input.from_archive && !is_rotated && std::ranges::any_of(contents.without_data, is_this))
      throw InputError{"no GC data in {}", input.name};
  }
  std::vector<Group> groups = split(std::move(contents));
  drop_earlier_comparisons(groups, warnings);
  std::vector<analysis::GateSample> samples;
  samples.reserve(groups.size());
  for (Group& group : groups) samples.push_back(sample_of(std::move(group), file_warnings, warnings));
  return samples;
}

}  // namespace

model::GateResult check_files(std::span<const std::string> candidate, std::span<const std::string> baseline,
                              const model::GateRules& rules, const model::Query& query) {
  const std::vector<std::string_view> codes = analysis::finding_codes();
  for (const std::string& code : rules.forbidden) {
    if (std::ranges::count(codes, code) == 0)
      throw InputError{"\"{}\" is not the code of a finding. They are {}", code, fmt::join(codes, ", ")};
  }
  std::vector<std::string> warnings;
  const std::vector<analysis::GateSample> after = read_side(candidate, query, warnings);
  model::GateResult result = analysis::judge(after, read_side(baseline, query, warnings), rules);
  result.warnings.insert(result.warnings.end(), warnings.begin(), warnings.end());
  return result;
}

}  // namespace gcmeter::app
