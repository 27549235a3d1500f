#pragma once

#include <string>
#include <string_view>

/// What happens to text on its way through terminals, web pages and other programs' strings.
namespace gcmeter::sources {

/// False only if the next two would change nothing.
bool may_be_escaped(std::string_view text);

/// Without a terminal's colours, or the no-break spaces of text that was copied from a web page.
std::string unstyled(std::string_view line);

/// With the signs that a GC log uses in place of their escapes in HTML, JSON, Markdown and URLs, and of the arrows and
/// quotes that an editor puts in.
std::string unescaped(std::string_view line);

}  // namespace gcmeter::sources
