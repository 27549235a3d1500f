#pragma once

#include <chrono>
#include <cstdint>
#include <string>
#include <string_view>

#include "model/profile.hpp"

/// Pieces of text that several writers use.
namespace gcmeter::output {

inline constexpr std::size_t width = 80;

/// `text` in lines of the full width, with `lead` before the first and as many spaces before the others.
std::string wrap(std::string_view lead, std::string_view text);

/// A label, and beside it a wrapped text.
std::string fact(std::string_view label, std::string_view text);

/// A title as it stands inside a sentence: "Wall time" loses its capital, and "GC CPU" does not.
std::string in_a_sentence(std::string_view title);

/// "1 CPU", "2 CPUs".
std::string counted(std::int64_t count, std::string_view noun);

/// "was killed or crashed"
std::string_view ending_text(model::Ending ending);

/// 2026-01-31T12:00:00.000Z
std::string date_text(std::chrono::system_clock::time_point time);

/// "at most", "at least" or nothing.
std::string_view leaning(std::optional<model::Bound> bound);

/// The name, pid, JDK and collector, as far as they are known.
std::string heading(const model::Run& run);

}  // namespace gcmeter::output
