#pragma once

#include "model/request_log.hpp"
#include "sources/requests/rows.hpp"

namespace gcmeter::sources::requests {

/// Where the rows of one file have the times of a request.
struct Layout {
  struct Filter {
    Rows::Place place;
    std::string_view value;
  };

  Rows::Place stamp = 0;
  std::optional<std::int64_t> stamp_unit_ns{};
  bool stamps_the_end = false;
  Rows::Place duration = 0;
  std::int64_t duration_unit_ns = 0;
  std::optional<Filter> filter{};  ///< Only the rows that have this value are requests.
};

/// The user's word comes first, and then what a known tool documents. Nothing is guessed: it throws `InputError` with
/// the option that would settle it.
Layout layout_of(Rows& rows, const model::RequestFiles& given);

}  // namespace gcmeter::sources::requests
