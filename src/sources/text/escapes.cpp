#include "sources/text/escapes.hpp"

#include <algorithm>
#include <array>
#include <utility>

#include "core/parse.hpp"
#include "sources/text/scan.hpp"

namespace gcmeter::sources {
namespace {

constexpr auto spellings = std::to_array<std::pair<std::string_view, std::string_view>>({
    {"&gt;", ">"},     {"&lt;", "<"},  {"&quot;", "\""}, {"&nbsp;", " "},   {"&rarr;", "->"},  {"&lbrack;", "["},
    {"&rbrack;", "]"}, {"-%3E", "->"}, {"\u2192", "->"}, {"\u2013>", "->"}, {"\u2014>", "->"}, {"\u201c", "\""},
    {"\u201d", "\""},  {"\u200b", ""}, {"<br>", ""},     {"<br/>", ""},     {"<br />", ""},    {"\\\"", "\""},
    {"\\>", ">"},      {"\\[", "["},   {"\\]", "]"},     {"\\(", "("},      {"\\)", ")"},      {"\\/", "/"},
    {"\\-", "-"},      {"\\_", "_"},   {"\\r", ""},
});

/// "&#62;", "&#x3e;" or "\u003e", for a character of ASCII.
std::optional<char> take_numbered(std::string_view& text) {
  std::string_view rest = text;
  std::optional<int> code;
  if (take(rest, "\\u")) {
    code = core::to_integer<int>(rest.substr(0, 4), 16);
    rest.remove_prefix(std::min<std::size_t>(4, rest.size()));
  } else if (take(rest, "&#")) {
    const int base = take(rest, "x") ? 16 : 10;
    const std::size_t end = rest.substr(0, 8).find(';');
    if (end != nowhere) code = core::to_integer<int>(rest.substr(0, end), base);
    rest.remove_prefix(end + 1);
  }
  constexpr int no_break_space = 160;
  if (code == no_break_space) code = ' ';
  if (!code || *code < ' ' || *code > '~') return std::nullopt;
  text = rest;
  return static_cast<char>(*code);
}

std::string unescaped_once(std::string_view line) {
  std::string plain;
  while (!line.empty()) {
    const std::size_t at = std::min(line.find_first_of("&\\\xe2<-"), line.size());
    plain.append(line.substr(0, at));
    line.remove_prefix(at);
    const auto* const known =
        std::ranges::find_if(spellings, [line](const auto& each) { return line.starts_with(each.first); });
    if (known != spellings.end()) {
      plain += known->second;
      line.remove_prefix(known->first.size());
    } else if (const auto sign = take_numbered(line)) {
      plain += *sign;
    } else if (!line.empty()) {
      plain += line.front();
      if (!take(line, "&amp;") && !take(line, "\\\\")) line.remove_prefix(1);
    }
  }
  return plain;
}

}  // namespace

bool may_be_escaped(std::string_view text) {
  // Each of these is one `memchr`, which is far quicker than a search for any of them.
  return std::ranges::any_of(std::string_view{"\x1b\xc2\xe2&\\"}, [text](char c) { return text.find(c) != nowhere; }) ||
         contains(text, "<br") || contains(text, "%3E");
}

std::string unstyled(std::string_view line) {
  std::string plain;
  while (!line.empty()) {
    if (take(line, "\x1b[")) {
      line.remove_prefix(std::min(line.size(), line.find_first_not_of("0123456789;")));
      if (!take(line, "m")) take(line, "K");
    } else if (take(line, "\xc2\xa0")) {
      plain += ' ';
      // Some editors keep the ordinary space too. Indentation is three spaces or more.
      const bool is_pair = plain.size() > 1 && plain[plain.size() - 2] != ' ' && line.size() > 1 && line[0] == ' ';
      if (is_pair && line[1] != ' ' && line[1] != '\xc2') line.remove_prefix(1);
    } else {
      plain += line.front();
      line.remove_prefix(1);
    }
  }
  return plain;
}

std::string unescaped(std::string_view line) {
  // Text that passed through two systems was escaped twice.
  const std::string once = unescaped_once(line);
  std::string plain = once.size() == line.size() ? once : unescaped_once(once);
  if (plain.ends_with("\\n")) plain.resize(plain.size() - 2);
  return plain;
}

}  // namespace gcmeter::sources
