#pragma once

#include "sources/hotspot_log/decorators.hpp"
#include "sources/logs/syntax.hpp"

namespace gcmeter::sources::hotspot_log {

/// Finds the time, id and kind of a line in a unified or a legacy log.
class Describer final : public logs::LineDescriber {
 public:
  logs::Line describe(std::string_view text) override;
  bool is_another_row(std::string_view text) const override;
  std::string possible_writer(std::string_view text) override;

 private:
  LastLineStart memo_;
  bool follows_a_row_ = false;
  std::string writer_decorators_;  ///< Those that `writer` was taken from.
};

}  // namespace gcmeter::sources::hotspot_log
