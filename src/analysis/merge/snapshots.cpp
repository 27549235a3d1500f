#include "analysis/merge/snapshots.hpp"

#include <fmt/format.h>

#include <map>

#include "core/text.hpp"
#include "findings/holders.hpp"
#include "model/sums.hpp"

namespace gcmeter::analysis {
namespace {

using model::ClassSize;
using model::HeapContents;

const model::NoteKind snapshot_cut_note{
    "snapshot_cut",
    "A heap dump or a class histogram was cut short. Take it again, on a disk that has room.",
    "{file} was cut short, so its classes are lower bounds, and it cannot show what keeps them.",
    {.file_is_cut = true}};

std::map<std::string, ClassSize> by_name(const HeapContents& contents) {
  std::map<std::string, ClassSize> classes;
  for (const ClassSize& each : contents.classes) {
    ClassSize& sum = classes[each.type];
    sum = {each.type, sum.count + each.count, sum.bytes + each.bytes};
  }
  return classes;
}

void rank_classes(std::map<std::string, ClassSize> classes, HeapContents& contents) {
  constexpr std::size_t most_classes = 5000;
  contents.classes.clear();
  for (auto& [name, size] : classes) contents.classes.push_back(std::move(size));
  std::ranges::stable_sort(contents.classes, std::greater{}, &ClassSize::bytes);
  if (contents.classes.size() <= most_classes) return;
  ClassSize rest{std::string{model::all_others}};
  for (const ClassSize& each : std::span{contents.classes}.subspan(most_classes))
    rest = {rest.type, rest.count + each.count, rest.bytes + each.bytes};
  contents.classes.resize(most_classes);
  contents.classes.push_back(rest);
}

void add_growth(const HeapContents& first, std::map<std::string, ClassSize>& classes, HeapContents& last) {
  const std::map<std::string, ClassSize> before = by_name(first);
  // A class that a cut file lacks may have been there all the same.
  for (const auto& [name, size] : before) {
    if (!last.is_partial) classes.try_emplace(name, ClassSize{name});
  }
  for (auto& [name, size] : classes) {
    if (const auto earlier = before.find(name); earlier != before.end() || !first.is_partial)
      size.growth = size.bytes - (earlier == before.end() ? 0 : earlier->second.bytes);
  }
  for (model::Holder& holder : last.holders) {
    const auto same = std::ranges::find_if(first.holders, [&holder](const model::Holder& each) {
      return each.type == holder.type && findings::field_of(each) == findings::field_of(holder);
    });
    // One that the first dump does not list had less than a fiftieth of it.
    if (first.reachable) holder.growth = holder.retained - (same == first.holders.end() ? 0 : same->retained);
  }
}

std::string growth_text(const HeapContents& contents) {
  const model::Snapshot& first = contents.snapshots.front();
  const model::Snapshot& last = contents.snapshots.back();
  std::string text = fmt::format("From {} to {}, the heap went from {} to {}.", first.file, last.file,
                                 core::size_text(first.bytes), core::size_text(last.bytes));
  if (first.file == last.file)
    text = fmt::format("From the first histogram to the last, the heap went from {} to {}.",
                       core::size_text(first.bytes), core::size_text(last.bytes));
  const auto holder = std::ranges::max_element(contents.holders, {}, &model::Holder::growth);
  if (holder != contents.holders.end() && holder->growth > 0)
    return text + fmt::format(" `{}` grew most, by {}.", findings::field_of(*holder),
                              core::size_text(holder->growth.value_or(0)));
  const ClassSize& most = *std::ranges::max_element(contents.classes, {}, &ClassSize::growth);
  return most.growth > 0
             ? text + fmt::format(" {} grew most, by {}.", most.type, core::size_text(most.growth.value_or(0)))
             : text;
}

std::string answer_for(const HeapContents& contents) {
  std::string text = findings::first_holder_text(contents);
  if (text.empty()) {
    text = fmt::format("The heap has {}{} in {} objects, and the most are of {}, with {}",
                       contents.is_partial ? "at least " : "", core::size_text(contents.bytes),
                       findings::with_commas(contents.objects), contents.classes.front().type,
                       core::size_text(contents.classes.front().bytes));
  }
  return text + '.' + (contents.snapshots.size() > 1 ? ' ' + growth_text(contents) : "");
}

/// A dump is written while its JVM runs, which may be well after the last line of a log.
bool may_be_of(const HeapContents& contents, const model::Run& run) {
  constexpr std::chrono::minutes long_silence{10};
  const auto time = contents.snapshots.back().time;
  if (run.subject.runtime != model::Runtime::hotspot) return false;
  if (!time || !run.start_time || !run.wall) return true;
  return *time >= *run.start_time - std::chrono::seconds{1} &&
         *time <= *run.start_time + std::chrono::nanoseconds{run.wall->ns()} + long_silence;
}

}  // namespace

HeapContents joined_snapshots(std::vector<HeapContents> all) {
  const auto time_of = [](const HeapContents& each) { return each.snapshots.back().time; };
  if (std::ranges::all_of(all, [&](const HeapContents& each) { return time_of(each).has_value(); }))
    std::ranges::stable_sort(all, {}, time_of);
  // A dump says more than a histogram that was given after it.
  const auto last_dump = std::ranges::find_if(all.rbegin(), all.rend(),
                                              [](const HeapContents& each) { return each.reachable.has_value(); });
  if (last_dump != all.rend()) std::rotate(all.rbegin(), last_dump, last_dump + 1);
  HeapContents last = std::move(all.back());
  all.pop_back();
  std::map<std::string, ClassSize> classes = by_name(last);
  if (!all.empty()) add_growth(all.front(), classes, last);
  const auto own = std::ssize(last.snapshots);
  for (const HeapContents& earlier : all) last.snapshots.insert(last.snapshots.end() - own, earlier.snapshots.back());
  rank_classes(std::move(classes), last);
  last.text = answer_for(last);
  return last;
}

HeapContents growth_between(const HeapContents& before, HeapContents after) {
  std::map<std::string, ClassSize> classes = by_name(after);
  add_growth(before, classes, after);
  after.snapshots = {before.snapshots.back(), after.snapshots.back()};
  rank_classes(std::move(classes), after);
  after.text = growth_text(after);
  return after;
}

void add_snapshots(std::vector<HeapContents> all, std::vector<model::MeasuredRun>& runs) {
  if (all.empty()) return;
  std::vector<model::Source> sources;
  std::vector<model::Warning> notes;
  for (const HeapContents& each : all) {
    const std::string& file = each.snapshots.back().file;
    append_new(sources, {{each.layout ? model::SourceKind::heap_dump : model::SourceKind::histogram, file}});
    if (each.is_partial) notes.push_back(snapshot_cut_note({{"file", file}}));
  }
  HeapContents contents = joined_snapshots(std::move(all));
  auto run = std::ranges::find_if(runs.rbegin(), runs.rend(),
                                  [&](const model::Run& each) { return may_be_of(contents, each); });
  if (run == runs.rend()) {
    runs.push_back({{.subject = {.runtime = model::Runtime::hotspot}, .start_time = contents.snapshots.front().time}});
    run = runs.rbegin();
  }
  run->contents = std::move(contents);
  run->diagnosis.verdict.reset();
  append_new(run->sources, sources);
  append_new(run->warnings, notes);
}

}  // namespace gcmeter::analysis
