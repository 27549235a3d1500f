#pragma once

#include "sources/hotspot_log/decorators.hpp"
#include "sources/logs/syntax.hpp"

namespace gcmeter::sources::hotspot_log {

/// Finds the time, id and kind of a line in a unified or a legacy log.
class Describer final : public logs::LineDescriber {
 public:
  logs::Line describe(std::string_view text) override;
  std::string possible_writer(std::string_view text) override;

 private:
  StampMemo memo_;
  std::string writer_decorators_;  ///< Those that `writer` was taken from.
};

}  // namespace gcmeter::sources::hotspot_log
