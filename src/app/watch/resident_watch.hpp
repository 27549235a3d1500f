#pragma once

#include <optional>

#include "app/watch/schedule.hpp"
#include "sources/resident/reader.hpp"

namespace gcmeter::app {

class Sampler;

/// Reads the memory of one process, and decides when a split is worth its cost: when the size has moved since the last,
/// which takes less near a limit, and now and then.
class ResidentWatch {
 public:
  using Depth = sources::resident::Reader::Depth;
  struct Pace {
    Depth depth = Depth::cheap;  ///< Of the splits, of which there are none with this one.
    Span period = std::chrono::minutes{5};
    /// After a split it rests for so many times the CPU time of that, and for a tenth as long near a limit.
    int rest = 200;
  };

  void set_pace(Pace pace) { pace_ = pace; }
  void find_limit(std::string_view cgroups) { reader_.find_limit(cgroups); }
  std::optional<std::int64_t> limit() const { return reader_.limit(); }

  /// `size` is any measure of what the process has, but the same one in each call.
  bool wants_split(std::int64_t size, Instant now) const;
  /// Both give nothing once the process has ended.
  std::optional<model::Memory> split(const sources::proc::Process& process, const Sampler& sampler, std::int64_t size);
  std::optional<model::Memory> glance(const sources::proc::Process& process, const Sampler& sampler);

 private:
  sources::resident::Reader reader_;
  Pace pace_;
  std::optional<Instant> split_at_;
  Span cost_{};
  std::int64_t size_at_split_ = 0;
  std::optional<std::int64_t> room_at_split_;
};

}  // namespace gcmeter::app
