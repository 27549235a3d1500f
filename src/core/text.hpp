#pragma once

#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <optional>
#include <string>
#include <string_view>
#include <utility>

namespace gcmeter::core {

/// Text that is safe to show on a terminal. Control characters, direction overrides and bytes that are not UTF-8
/// become `\xNN`; everything else is kept.
std::string printable(std::string_view text);

/// `text`, with each character that the table has replaced by its escape.
std::string escaped(std::string_view text, std::initializer_list<std::pair<char, std::string_view>> table);

/// The columns that UTF-8 text takes, at one for each code point.
std::size_t columns(std::string_view text);

/// `text` padded with spaces to at least `width` columns.
std::string align_left(std::string_view text, std::size_t width);
std::string align_right(std::string_view text, std::size_t width);

/// `text`, with its end replaced by "..." if it is wider than `width` columns.
std::string shorten(std::string_view text, std::size_t width);

/// The same, with its start replaced, for a name whose end tells the most.
std::string shorten_start(std::string_view text, std::size_t width);

/// A number with a decimal point whatever the locale, or a dash for none.
std::string fixed(std::optional<double> value, int decimals);

/// A share of 1 in percent. One that is too small to show is "<0.1", never a believable zero.
std::string percent(std::optional<double> share);

/// Nanoseconds in the unit that suits them: "412 us", "3.21 ms", "12.3 s", and from ten minutes on "2d 7h".
std::string duration_text(std::int64_t ns);

/// The same for a time within a run, which keeps its seconds: "2d 7h 33m 29s".
std::string moment_text(std::int64_t ns);

/// Bytes in the binary unit that suits them: "512 KiB", "1.50 GiB".
std::string size_text(std::int64_t bytes);

}  // namespace gcmeter::core
