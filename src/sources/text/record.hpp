#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "sources/text/prefixes.hpp"

namespace gcmeter::sources {

/// Gets the text of each record of an export, which may be several lines.
using OnRecord = std::function<void(std::string_view text, Labels labels)>;

/// The named values of an export's record, and of what encloses it. It learns which field holds the log from the values
/// themselves, and takes the labels from a table of the fields that services document.
class Record {
 public:
  struct Field {
    std::string name;  ///< Its path, with a dot before each part.
    std::string value;
  };

  /// If there are any `stream_fields`, they name the JVM in place of those in the table.
  explicit Record(std::span<const std::string> stream_fields) : stream_fields_{stream_fields} {}

  /// The fields from `first` on are one record, and are removed. Those before it lend their labels.
  void emit(std::size_t first, const OnRecord& on_record);
  bool has_found_a_log() const { return !log_field_.empty(); }

  std::vector<Field> fields;

 private:
  enum class Role : std::uint8_t { other, origin, file };

  Role role_of(const std::string& name);
  std::string_view name_of_the_log(std::span<const Field> own);

  std::span<const std::string> stream_fields_;
  std::map<std::string, Role> roles_;
  std::string log_field_;  ///< The last that had GC text.
};

}  // namespace gcmeter::sources
