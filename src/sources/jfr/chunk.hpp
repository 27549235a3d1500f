#pragma once

#include <array>
#include <optional>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "sources/jfr/header.hpp"
#include "sources/jfr/record.hpp"
#include "sources/jfr/stacks.hpp"
#include "sources/jfr/types.hpp"

namespace gcmeter::sources::jfr {

/// Where one field of an event goes in its record, if anywhere.
struct Step {
  enum class Read : std::uint8_t { skip, skip_key, number, time, flag, text, stack, class_name };

  const Field* field = nullptr;
  Read read = Read::skip;
  std::size_t width = 0;  ///< Of a number.
  std::int64_t Record::* number = nullptr;
  model::Name Record::* text = nullptr;
  std::int64_t limit = 0;  ///< No real number is this large.
};

/// Decodes chunks by their own metadata. One that was never finished may lack it, and borrows that of the one before.
class ChunkDecoder {
 public:
  explicit ChunkDecoder(model::Names& names) : names_{names} {}

  /// Appends the records of a chunk. Returns what is wrong with it, if anything: the records
  /// are then those that could be read.
  std::optional<std::string> decode(std::string_view chunk, const Header& header, Records& records);

 private:
  struct Plan {
    What what{};
    std::vector<Step> steps{};
  };
  struct Pooled {
    Text value{};
    model::Name name = nullptr;
  };

  void read_metadata(Cursor event);
  const Plan* plan_for(std::uint64_t type) const;
  void read_pools(Cursor event);
  [[gnu::always_inline]] inline void read_event(Cursor event, const Plan& plan, const Header& header, Record& record);
  /// A number as it is, and a time in nanoseconds. It is -1 if it is out of range.
  [[gnu::always_inline]] inline static std::int64_t value_of(std::uint64_t raw, const Step& step, const Header& header);
  [[gnu::always_inline]] inline void keep(Record& record, Records& records);
  model::Name pooled_name(std::uint64_t type, std::uint64_t key);
  model::Name name_of(const Text& text);
  model::Name name_of(std::string_view text);

  model::Names& names_;
  Types types_;
  Stacks stacks_;
  std::string metadata_bytes_;
  std::unordered_map<std::uint64_t, Plan> plans_;
  std::array<const Plan*, 512> plans_of_low_ids_{};  ///< The JVM's own events, which are too many to hash.
  std::uint64_t string_type_ = 0;
  std::unordered_map<std::uint64_t, std::unordered_map<std::uint64_t, Pooled>> pools_;
};

}  // namespace gcmeter::sources::jfr
