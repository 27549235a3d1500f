#include "sources/hotspot_log/indented_rows.hpp"

#include <algorithm>
#include <array>

#include "core/parse.hpp"

namespace gcmeter::sources::hotspot_log {
namespace {

constexpr std::size_t deepest_indent = 16;

/// A name has no signs, and at most one digit, as "G1", "Cleanup 2" and "Requests0" do.
constexpr auto oddness_in_a_name = [] {
  std::array<std::uint8_t, 256> oddness{};
  for (const char c : std::string_view{"0123456789"}) oddness.at(static_cast<unsigned char>(c)) = 1;
  for (const char c : std::string_view{":=%["}) oddness.at(static_cast<unsigned char>(c)) = 2;
  return oddness;
}();

std::string_view bare_label(std::string_view label) {
  label = trim_end(label);
  take_back(label, ":");
  take_back(label, " (ms)");
  return trim_end(label);
}

core::PartRole role_of(std::string_view name) {
  return name == "GC Worker Total" || name == "GC Worker" || name == "Total" ? core::PartRole::total
                                                                             : core::PartRole::part;
}

bool is_moment(std::string_view name) {
  return name.starts_with("GC Worker Start") || name.starts_with("GC Worker End");
}

/// A count has no decimals in its minimum.
bool is_time(std::string_view label, std::string_view figures) {
  std::string_view min = figures.substr(std::min(figures.size(), figures.find("Min:")));
  take(min, "Min:");
  skip_spaces(min);
  const std::size_t end = min.find_first_not_of("0123456789");
  return contains(label, "(ms)") ||
         (end != nowhere && end + 1 < min.size() && is_digit(min[end + 1]) && min[end] != ' ');
}

/// 0.90 0.60 - 0.06
std::vector<model::WorkerSpan> each_worker(std::string_view list) {
  constexpr std::int64_t most_workers = 2048;
  std::vector<model::WorkerSpan> each;
  for (std::int64_t worker = 0; worker < most_workers; ++worker) {
    std::string_view word = core::take_word(list);
    if (const auto ns = take_number(word, millisecond)) {
      each.push_back({worker, WallTime::from_ns(*ns)});
    } else if (word != "-") {
      break;
    }
  }
  return each;
}

}  // namespace

bool is_phase_name(std::string_view text) {
  if (text.empty() || text.size() > 80 || !is_letter(text.front())) return false;
  if (text.size() > 8 && text.starts_with("Phase ") && text[7] == ':') text.remove_prefix(8);
  int oddness = 0;
  for (const char c : text) oddness += oddness_in_a_name[static_cast<unsigned char>(c)];
  return oddness <= 1;
}

std::size_t Outline::depth_of(std::size_t indent) {
  while (!indents_.empty() && (indents_.back() >= indent || indents_.size() == deepest_indent)) indents_.pop_back();
  indents_.push_back(indent);
  return indents_.size() - 1;
}

void IndentedRows::add_row(model::PhaseRow row, std::size_t indent, Rows& rows) {
  row.depth = outline_.depth_of(indent);
  if (rows.size() < most_rows) rows.push_back(std::move(row));
}

// Object Copy (ms):  Min: 19.59, Avg: 25.34, Max: 30.68, Diff: 11.09, Sum: 101.36, Workers: 4
bool IndentedRows::add_summary(std::string_view label, std::string_view figures, std::size_t indent,
                               model::Names& names, Rows& rows) {
  const std::string_view name = bare_label(label);
  if (name == "Termination Attempts" && !rows.empty()) {
    if (auto& termination = rows.back().workers) termination->items = number_after(figures, "Sum:").value_or(0);
    return true;
  }
  if (!is_time(label, figures) || name.empty() || is_moment(name)) return true;
  const auto min = number_after(figures, "Min:", millisecond);
  const auto mean = number_after(figures, "Avg:", millisecond);
  const auto max = number_after(figures, "Max:", millisecond);
  const std::int64_t workers = std::min<std::int64_t>(number_after(figures, "Workers:").value_or(workers_), 65536);
  if (!min || !mean || !max || *mean > 100'000 * second || !is_phase_name(name)) return false;
  const std::int64_t sum = number_after(figures, "Sum:", millisecond).value_or(*mean * workers);
  add_row({.name = names.intern(name), .workers = core::WorkerRound{workers, sum, *min, *max}, .role = role_of(name)},
          indent, rows);
  awaits_list_ = true;
  if (std::ssize(listed_) == workers && label == listed_label_) rows.back().each = std::exchange(listed_, {});
  return true;
}

bool IndentedRows::add_listed_workers(std::string_view text, Rows& rows) {
  if (rows.empty() || text.empty() || (!is_digit(text.front()) && text.front() != '-')) return false;
  std::vector<model::WorkerSpan> each = each_worker(text);
  if (std::ssize(each) == rows.back().workers.value_or(core::WorkerRound{}).workers) rows.back().each = std::move(each);
  return true;
}

bool IndentedRows::add(std::string_view text, std::size_t indent, model::Names& names, Rows& rows) {
  const bool follows_summary = std::exchange(awaits_list_, false);
  const std::size_t colon = text.find(':');
  if (colon == nowhere) return follows_summary && add_listed_workers(text, rows);
  const std::string_view label = text.substr(0, colon);
  if (label.ends_with("Min") || label == "Avg") {
    const std::size_t figures = colon - 3;
    if (figures == 0) return add_summary(listed_label_, text, listed_indent_, names, rows);
    return add_summary(text.substr(0, figures), text.substr(figures), indent, names, rows);
  }
  std::string_view rest = text.substr(colon + 1);
  skip_spaces(rest);
  if (rest.starts_with("Min:")) return add_summary(label, rest, indent, names, rows);

  // Parallel Time: 33.2 ms, GC Workers: 4
  const auto time = take_number(rest, millisecond);
  if (!time || !is_phase_name(label)) return false;
  if (take(rest, "ms") || take(rest, " ms")) {
    if (!rest.empty() && !rest.starts_with(", GC Workers")) return false;
    workers_ = number_after(rest, "Workers:").value_or(workers_);
    add_row({.name = names.intern(label), .net = WallTime::from_ns(*time)}, indent, rows);
    return true;
  }
  // Object Copy (ms):  22.8  20.9
  listed_label_ = label;
  listed_indent_ = indent;
  listed_ = each_worker(text.substr(colon + 1));
  const std::string_view name = bare_label(label);
  if (rest.empty() && workers_ == 1 && label.ends_with("(ms)") && !is_moment(name)) {
    add_row({.name = names.intern(name), .workers = core::WorkerRound{1, *time, *time, *time}, .role = role_of(name)},
            indent, rows);
    listed_label_.clear();
  }
  return false;
}

}  // namespace gcmeter::sources::hotspot_log
