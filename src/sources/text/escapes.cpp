#include "sources/text/escapes.hpp"

#include <boost/algorithm/string/replace.hpp>

#include <algorithm>
#include <array>

#include "sources/text/scan.hpp"

namespace gcmeter::sources {
namespace {

/// The first two are undone first, for text that passed through two systems.
constexpr auto spellings = std::to_array<std::pair<std::string_view, std::string_view>>({
    {"&amp;", "&"},    {"\\\\", "\\"},   {"&gt;", ">"},     {"&#62;", ">"},   {"&#x3e;", ">"},  {"&#x3E;", ">"},
    {"\\u003e", ">"},  {"\\u003E", ">"}, {"\\>", ">"},      {"&lt;", "<"},    {"\\u003c", "<"}, {"\\u003d", "="},
    {"&quot;", "\""},  {"&#34;", "\""},  {"\\u0022", "\""}, {"\\\"", "\""},   {"\u201c", "\""}, {"\u201d", "\""},
    {"&nbsp;", " "},   {"&#160;", " "},  {"&#43;", "+"},    {"&rarr;", "->"}, {"\u2192", "->"}, {"\u2013>", "->"},
    {"\u2014>", "->"}, {"&#91;", "["},   {"&#93;", "]"},    {"\\[", "["},     {"\\]", "]"},     {"\\(", "("},
    {"\\)", ")"},      {"\\/", "/"},     {"\\-", "-"},      {"\\_", "_"},     {"\\r", ""},      {"\u200b", ""},
    {"<br>", ""},      {"<br/>", ""},    {"<br />", ""},    {"-%3E", "->"},
});

}  // namespace

bool may_be_escaped(std::string_view text) {
  // Each of these is one `memchr`, which is far quicker than a search for any of them.
  return std::ranges::any_of(std::string_view{"\x1b\xc2\xe2&\\"}, [text](char c) { return text.find(c) != nowhere; }) ||
         contains(text, "<br") || contains(text, "%3E");
}

std::string unstyled(std::string_view line) {
  std::string plain;
  for (std::size_t at = line.find("\x1b["); at != nowhere; at = line.find("\x1b[")) {
    plain += line.substr(0, at);
    line.remove_prefix(std::min(line.size(), line.find_first_not_of("0123456789;", at + 2)));
    if (!take(line, "m")) take(line, "K");
  }
  plain += line;
  if (!contains(plain, "\u00a0")) return plain;
  // Some editors keep the ordinary space beside each no-break one. A run of them is indentation.
  if (!contains(plain, "\u00a0 \u00a0") && !contains(plain, "\u00a0\u00a0")) boost::replace_all(plain, "\u00a0 ", " ");
  return boost::replace_all_copy(plain, "\u00a0", " ");
}

std::string unescaped(std::string_view line) {
  std::string plain{line};
  if (!may_be_escaped(line)) return plain;
  for (const auto& [escape, sign] : spellings) {
    if (contains(plain, escape)) boost::replace_all(plain, escape, sign);
  }
  if (plain.ends_with("\\n")) plain.resize(plain.size() - 2);
  return plain;
}

}  // namespace gcmeter::sources
