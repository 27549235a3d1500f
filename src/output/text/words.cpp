#include "output/text/words.hpp"

#include <fmt/chrono.h>

#include <algorithm>
#include <array>

#include "core/parse.hpp"
#include "core/text.hpp"
#include "model/vocabulary.hpp"

namespace gcmeter::output {
namespace {

/// The columns of a unit that has to stay on the line of its number.
std::size_t unit_after(std::string_view word, std::string_view rest) {
  constexpr auto units = std::to_array<std::string_view>({"ns", "us", "ms", "s", "B", "KiB", "MiB", "GiB"});
  const std::string_view next = core::take_word(rest);
  const bool is_unit = std::ranges::count(units, next.substr(0, next.find_first_of(".,;)/"))) > 0;
  return is_unit && word.back() >= '0' && word.back() <= '9' ? next.size() + 1 : 0;
}

std::string collector_text(const model::Subject& subject) {
  if (!subject.collector) return "collector unknown";
  const bool has_modes = model::traits_of(subject.collector).has_modes();
  return fmt::format("{}{}", has_modes && subject.generational == true ? "generational " : "",
                     model::title_of(*subject.collector));
}

/// The name and version of a host of the library.
std::string host_text(const model::Subject& subject) {
  const std::string name = subject.host_name == "cpython" ? "CPython" : subject.host_name.value_or("libgcmeter");
  return subject.host_version ? name + ' ' + *subject.host_version : name;
}

}  // namespace

std::string wrap(std::string_view lead, std::string_view text) {
  const std::string safe = core::printable(text);
  std::string_view rest = safe;
  std::string result;
  std::string line{lead};
  for (auto word = core::take_word(rest); !word.empty(); word = core::take_word(rest)) {
    if (line.size() > lead.size() && core::columns(line) + 1 + core::columns(word) + unit_after(word, rest) > width) {
      result += line + '\n';
      line.assign(lead.size(), ' ');
    }
    if (line.size() > lead.size()) line += ' ';
    line += core::shorten(word, width - lead.size());
  }
  return result + line + '\n';
}

std::string fact(std::string_view label, std::string_view text) {
  return wrap(core::align_left(label, 14), text);
}

std::string in_a_sentence(std::string_view title) {
  std::string text{title};
  if (text.size() > 1 && text[0] >= 'A' && text[0] <= 'Z' && text[1] >= 'a') text[0] += 'a' - 'A';
  return text;
}

std::string counted(std::int64_t count, std::string_view noun) {
  return fmt::format("{} {}{}", count, noun, count == 1 ? "" : "s");
}

std::string heading(const model::Run& run) {
  const model::Subject& subject = run.subject;
  const auto file = run.sources.empty() ? std::nullopt : run.sources.front().file;
  std::string text = subject.name.value_or(file.value_or("process"));
  if (subject.origin) text += ", " + *subject.origin;
  if (subject.pid) text += fmt::format(" (pid {})", *subject.pid);
  if (!subject.runtime) return text;
  const model::RuntimeTraits traits = model::traits_of(subject.runtime);
  if (traits.uses_the_library && !traits.title.empty()) return fmt::format("{}: {}", text, traits.title);
  if (traits.uses_the_library) return subject.host_name ? text + ": " + host_text(subject) : text;
  // A runtime of a later release has no traits.
  std::string name{traits.is_jvm ? traits.title : model::word_for(*subject.runtime)};
  if (name.empty() && subject.version) name = "JDK " + *subject.version;
  return fmt::format("{}: {}{}{}", text, name, name.empty() ? "" : ", ", collector_text(subject));
}

std::string_view leaning(std::optional<model::Bound> bound) {
  if (bound == model::Bound::upper) return "at most";
  if (bound == model::Bound::lower) return "at least";
  return !bound || bound == model::Bound::exact ? "" : model::word_for(*bound);
}

std::string_view ending_text(model::Ending ending) {
  constexpr auto words = std::to_array<std::string_view>(
      {"ended", "exited in order", "was killed or crashed", "was killed by the kernel for lack of memory"});
  const auto index = static_cast<std::size_t>(ending);
  return words.at(index < words.size() ? index : 0);
}

std::string date_text(std::chrono::system_clock::time_point time) {
  const auto second = std::chrono::floor<std::chrono::seconds>(time);
  return fmt::format("{:%FT%T}.{:03}Z", fmt::gmtime(std::chrono::system_clock::to_time_t(second)),
                     (time - second) / std::chrono::milliseconds{1});
}

}  // namespace gcmeter::output
