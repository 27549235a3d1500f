#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <map>
#include <string>
#include <string_view>
#include <vector>

namespace gcmeter::sources {

/// What a log service or a prefix says about a line. Either may be empty.
struct Labels {
  std::string_view origin{};  ///< The pod, host or process that wrote it.
  std::string_view file{};    ///< The file that it was in. One JVM may write several.
};

/// Gets the text of each record of an export, which may be several lines.
using OnRecord = std::function<void(std::string_view text, Labels labels)>;

/// The named values of an export's record, and of what encloses it. It learns which name holds the log from the values
/// themselves, and knows the labels by the words in their names.
class RecordFields {
 public:
  void add(std::string_view name, std::string_view value);
  std::size_t size() const { return fields_.size(); }
  std::size_t bytes() const { return values_.size(); }
  std::string_view name(std::size_t field) const { return fields_[field].kind->first; }
  std::string_view value(std::size_t field) const {
    return std::string_view{values_}.substr(fields_[field].offset, fields_[field].size);
  }
  void drop_from(std::size_t first);

  /// The fields from `first` on are one record. Those before it lend their labels.
  void emit(std::size_t first, const OnRecord& on_record);
  bool has_found_a_log() const { return has_found_a_log_; }

 private:
  enum class Role : std::uint8_t { other, origin, file, log };
  using Kinds = std::map<std::string, Role, std::less<>>;
  struct Field {
    Kinds::value_type* kind;
    std::size_t offset;
    std::size_t size;
  };

  static Role role_by_name(std::string_view name);
  Kinds::value_type* kind_named(std::string_view name);
  Kinds::value_type* kind_with_the_log(std::size_t first);

  Kinds kinds_;
  std::vector<Kinds::value_type*> last_kinds_;  ///< By position, since most records have the fields of the last.
  std::vector<Field> fields_;
  std::string values_;
  std::string origin_;
  std::string file_;
  bool has_found_a_log_ = false;
};

}  // namespace gcmeter::sources
