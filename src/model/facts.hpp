#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <variant>

#include "model/field.hpp"

namespace gcmeter::model {

using Fact = std::variant<std::int64_t, double, std::string>;
/// What a finding or a note rests on. A name ends in its unit: `_ns`, `_bytes`, or `_share` for a part of 1.
using Facts = Named<Fact>;

/// `words`, with each {name} replaced by that fact as people read it.
std::string sentence(std::string_view words, const Facts& facts);

}  // namespace gcmeter::model
