#include "sources/jfr/samples.hpp"

#include <algorithm>
#include <array>
#include <tuple>

#include "core/parse.hpp"
#include "model/merge.hpp"

namespace gcmeter::sources::jfr {
namespace {

using model::merge_detail::add_number;

const model::NoteKind heavy_sample_note{
    "heavy_sample", "One sample of a recording has much of the weight of all allocation. Record for longer.",
    "One sample has {sample_share} of the weight of the allocation sites. A "
    "thread's first sample stands for all that it "
    "allocated before the recording. Leave those out with --from 1s."};

constexpr std::size_t most_sites = 100'000;
constexpr std::size_t most_nodes = 200'000;
constexpr std::size_t most_suspects = 20;
/// A frame with less than this part of all bytes is left out of the tree.
constexpr std::int64_t smallest_part = 400;
constexpr std::string_view not_recorded = "(not recorded)";

template <std::size_t count>
std::string first_frame_outside(std::string_view stack, const std::array<std::string_view, count>& prefixes) {
  std::string_view rest = stack;
  for (auto frame = core::take_word(rest, "\n"); !frame.empty(); frame = core::take_word(rest, "\n")) {
    if (std::ranges::none_of(prefixes, [frame](std::string_view prefix) { return frame.starts_with(prefix); }))
      return std::string{frame};
  }
  return std::string{stack.empty() ? not_recorded : stack.substr(0, stack.find('\n'))};
}

std::pair<std::string, std::string> site_of(std::string_view stack, const std::string& type) {
  constexpr auto of_the_jdk = std::to_array<std::string_view>({"java.", "javax.", "jdk.", "sun.", "com.sun."});
  return {first_frame_outside(stack, of_the_jdk), type.empty() ? std::string{not_recorded} : type};
}

/// Follows the steps that most of the samples share, and makes a path where they part. Those that leave it on the way
/// make paths of their own.
std::vector<model::LeakPath> shared_paths(const std::map<std::string, std::set<std::int64_t>>& chains) {
  constexpr std::size_t most_paths = 5;
  std::map<std::string_view, std::int64_t> left;
  for (const auto& [chain, samples] : chains) left[chain] = std::ssize(samples);
  std::vector<model::LeakPath> paths;
  while (!left.empty() && paths.size() < most_paths) {
    model::LeakPath& path = paths.emplace_back();
    std::string prefix;
    while (true) {
      std::map<std::string_view, std::int64_t> steps;
      for (const auto& [chain, count] : left) {
        if (chain.size() > prefix.size() && chain.starts_with(prefix))
          steps[chain.substr(prefix.size(), chain.find('\n', prefix.size()) - prefix.size())] += count;
      }
      const auto most = std::ranges::max_element(steps, {}, [](const auto& each) { return each.second; });
      if (most == steps.end() || (!prefix.empty() && 10 * most->second < 7 * path.samples)) break;
      prefix.append(path.path.emplace_back(most->first)) += '\n';
      path.samples = most->second;
    }
    std::erase_if(left, [&prefix](const auto& each) { return each.first.starts_with(prefix); });
  }
  std::ranges::stable_sort(paths, std::greater{}, &model::LeakPath::samples);
  return paths;
}

}  // namespace

void Samples::Weights::add(std::string_view stack, const std::string& type, std::int64_t bytes) {
  Site site = site_of(stack, type);
  if (sites_.size() >= most_sites && !sites_.contains(site)) site = {"", std::string{model::all_others}};
  add_number(sites_[site], bytes);
  for (std::size_t node = 0;;) {
    add_number(tree_[node].bytes, bytes);
    if (stack.empty()) return;
    stack.remove_suffix(1);
    const std::size_t start = stack.rfind('\n') + 1;
    const auto known = tree_[node].callees.find(stack.substr(start));
    if (known != tree_[node].callees.end()) {
      node = known->second;
    } else if (tree_.size() < most_nodes) {
      node = tree_[node].callees[std::string{stack.substr(start)}] = tree_.size();
      tree_.emplace_back();
    } else {
      return;
    }
    stack = stack.substr(0, start);
  }
}

void Samples::Weights::list_callees(const Node& node, std::int64_t depth,
                                    std::vector<model::AllocationFrame>& frames) const {
  for (const auto& [method, index] : node.callees) {
    if (tree_[index].bytes <= tree_[0].bytes / smallest_part) continue;
    frames.push_back({method, depth, tree_[index].bytes});
    list_callees(tree_[index], depth + 1, frames);
  }
}

void Samples::Weights::finish(model::RunFacts& facts) const {
  for (const auto& [site, bytes] : sites_) {
    facts.samples.sites.push_back({site.first, site.second, bytes});
    facts.samples.classes.push_back({site.second, bytes});
  }
  model::rank_sites(facts.samples.sites);
  model::rank_classes(facts.samples.classes);
  list_callees(tree_[0], 0, facts.samples.tree);
  constexpr std::int64_t enough_samples = 50;
  if (samples_ >= enough_samples && heaviest_ > tree_[0].bytes / 5) {
    facts.warnings.push_back(
        heavy_sample_note({{"sample_share", static_cast<double>(heaviest_) / static_cast<double>(tree_[0].bytes)}}));
  }
}

void Samples::add_survivor(const Record& record) {
  constexpr std::int64_t one_dump_ns = 1'000'000'000;
  const bool has_chain = record.chain != nullptr && !record.chain->empty();
  if (record.start > last_dump_ + one_dump_ns) survivors_.clear();
  // Only some dumps of a recording have the chains, and those of the last such one are kept.
  if (has_chain && record.start > last_chain_ + one_dump_ns) chains_.clear();
  last_dump_ = std::max(last_dump_, record.start);
  survivors_[site_of(*record.name, *record.note)].insert(record.first);
  if (!has_chain) return;
  last_chain_ = std::max(last_chain_, record.start);
  chains_[*record.chain].insert(record.first);
}

void Samples::add(std::span<const Record> records, const Header& header, const model::EventSink& sink) {
  constexpr auto on_the_way = std::to_array<std::string_view>({"java.lang.System.", "java.lang.Runtime."});
  std::map<std::tuple<What, model::Name, model::Name>, std::int64_t> weights;
  for (const Record& record : records) {
    if (!record.name || !sink.covers(header.stamp(record.end()))) continue;
    if (record.what == What::system_gc) {
      if (!record.name->empty() && callers_.size() < most_sites)
        ++callers_[first_frame_outside(*record.name, on_the_way)];
    } else if (!record.note || record.first < 0) {
      continue;
    } else if (record.what != What::old_object) {
      (record.what == What::allocation_sample ? sampled_ : by_buffer_).count_sample(record.first);
      add_number(weights[{record.what, record.name, record.note}], record.first);
    } else {
      add_survivor(record);
    }
  }
  for (const auto& [key, bytes] : weights) {
    const auto [what, stack, type] = key;
    (what == What::allocation_sample ? sampled_ : by_buffer_).add(*stack, *type, bytes);
  }
}

void Samples::finish(model::RunFacts& facts) const {
  (sampled_.empty() ? by_buffer_ : sampled_).finish(facts);
  for (const auto& [method, count] : callers_) facts.samples.explicit_callers.push_back({method, count});
  model::sort_triggers(facts.samples.explicit_callers);

  facts.samples.leak_paths = shared_paths(chains_);
  std::vector<model::LeakSuspect>& suspects = facts.samples.leak_suspects;
  for (const auto& [site, times] : survivors_) {
    const auto spread = core::ratio(WallTime::from_ns(*times.rbegin() - *times.begin()), WallTime::from_ns(last_dump_));
    suspects.push_back({site.first, site.second, std::ssize(times), std::min(spread.value_or(0), 1.0)});
  }
  // What was loaded at the start, or is merely young, was allocated in a short time. A leak goes on.
  std::ranges::stable_sort(suspects, std::greater{}, [](const model::LeakSuspect& each) {
    return std::pair{each.spread * static_cast<double>(each.samples), each.samples};
  });
  suspects.resize(std::min(suspects.size(), most_suspects));
}

}  // namespace gcmeter::sources::jfr
