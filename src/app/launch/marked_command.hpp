#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace gcmeter::app {

/// Where a JVM's options go in a command.
inline constexpr std::string_view options_mark = "{options}";

bool has_mark(std::span<const std::string> command);

/// Puts the options in the place of each mark. A word that is only the mark, or -J and the mark, becomes a word for
/// each. With `keeps_mark` a mark follows them, for more.
std::vector<std::string> with_options(std::span<const std::string> command, std::vector<std::string> options,
                                      bool keeps_mark = false);

/// What the user typed, as words to execute that have a mark. They have none if it is not known where options go.
std::vector<std::string> marked(std::vector<std::string> typed);

}  // namespace gcmeter::app
