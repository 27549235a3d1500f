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
  const Field* field = nullptr;
  std::int64_t Record::* number = nullptr;
  model::Name Record::* text = nullptr;
  std::int64_t limit = 0;  ///< No real number is this large.
  bool is_time = false;
  bool is_flag = false;
  bool is_stack = false;
  bool is_class = false;
};

/// Decodes chunks by their own metadata. One that was never finished may lack it, and borrows that of the one before.
class ChunkDecoder {
 public:
  explicit ChunkDecoder(model::Names& names) : names_{names} {}

  /// Appends the records of a chunk, in the order of the file. Returns what is wrong with it, if anything: the records
  /// are then those that could be read.
  std::optional<std::string> decode(std::string_view chunk, const Header& header, std::vector<Record>& records);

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
  void read_pools(Cursor event);
  void read_event(Cursor& event, const Plan& plan, const Header& header, Record& record);
  model::Name read_name(Cursor& event, const Field& field);
  model::Name pooled_name(std::uint64_t type, std::uint64_t key);
  model::Name name_of(const Text& text);
  model::Name name_of(std::string_view text);

  model::Names& names_;
  Types types_;
  Stacks stacks_;
  std::string metadata_bytes_;
  std::unordered_map<std::uint64_t, Plan> plans_;
  std::uint64_t string_type_ = 0;
  std::unordered_map<std::uint64_t, std::unordered_map<std::uint64_t, Pooled>> pools_;
};

}  // namespace gcmeter::sources::jfr
