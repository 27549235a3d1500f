#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>
#include <vector>

/// A struct of the profile lists its members once, in a static function `fields`. That list drives the JSON writer and
/// reader, the simple merges, the schema and the page's types.
namespace gcmeter::model {

/// What a figure is over several runs.
enum class Sum : std::uint8_t {
  none,  ///< It cannot be summed, so it is unknown for several runs.
  add,   ///< Unknown if any part is. So are the next two.
  largest,
  smallest,
  largest_known,   ///< Of the parts that have it.
  same,            ///< The value that all the parts have, or unknown if they differ.
  each_once,       ///< The items of all the lists.
  by_field,        ///< Its own fields say, or its member function `add` if it has one. Unknown if any part is.
  by_field_known,  ///< The same, of the parts that have it.
  at_least,        ///< The same, with `T::unseen()` in place of a part that lacks it.
  by_key,          ///< Items of the lists are added field by field where their keys are equal.
  key,             ///< It identifies an item of such a list, and stays as it is.
  by_hand,         ///< Code outside the list of fields sums it.
};

/// When a figure that one file of a run lacks is taken from another.
enum class Join : std::uint8_t { over_the_same_time, always, by_hand };

enum class Presence : std::uint8_t {
  always,       ///< As null where it is unknown.
  since_added,  ///< The same, but earlier profiles lack it, so the schema does not require it.
  if_set,
  if_allowed,  ///< It may hold secrets, and is written only when the user asks.
};

enum class Range : std::uint8_t {
  amount,      ///< Never negative.
  any_count,   ///< The same, and it may be larger than any amount of memory.
  difference,  ///< Of two amounts.
};

/// The key, and then any of the others in any order.
struct Field {
  template <class... Options>
  Field(std::string_view json_key, Options... options) : key{json_key} {
    (set(options), ...);
  }

  std::string_view key;
  std::string_view help;  ///< For the schema.
  Sum sum = Sum::none;
  Join join = Join::over_the_same_time;
  Presence presence = Presence::always;
  Range range = Range::amount;

 private:
  void set(std::string_view text) { help = text; }
  void set(Sum rule) { sum = rule; }
  void set(Join rule) { join = rule; }
  void set(Presence rule) { presence = rule; }
  void set(Range rule) { range = rule; }
};

struct AnyVisitor {
  void operator()(auto /*member*/, const Field& /*field*/) {}
};

/// It is specialised for a struct of the library's, which has no list of its own.
template <class T>
struct FieldsOf {
  static constexpr bool exists = requires { &T::template fields<AnyVisitor>; };
  static void visit(auto& field) { T::fields(field); }
};

template <class T>
concept Record = FieldsOf<T>::exists;

/// Calls `visit(&T::member, Field)` for each, in the order of the JSON.
template <Record T, class Visit>
void for_each_field(Visit visit) {
  auto typed = [&visit]<class Owner, class Member>(Member Owner::* member, const Field& field) {
    visit(member, field);
  };
  FieldsOf<T>::visit(typed);
}

/// Calls `visit(value, Field)` for each key of the record's JSON. A struct that declares `is_flattened` is a group in
/// the code alone: in the JSON, its fields stand beside those of its owner.
template <class T, class Visit>
void for_each_value(T& record, const Visit& visit) {
  for_each_field<std::remove_const_t<T>>([&]<class Owner, class Member>(Member Owner::* member, const Field& field) {
    if constexpr (requires { Member::is_flattened; }) {
      for_each_value(record.*member, visit);
    } else {
      visit(record.*member, field);
    }
  });
}

/// A JSON object with keys of its own choosing.
template <class Value>
using Named = std::vector<std::pair<std::string, Value>>;

template <class T>
inline constexpr bool is_optional = false;
template <class T>
inline constexpr bool is_optional<std::optional<T>> = true;
template <class T>
inline constexpr bool is_list = false;
template <class T>
inline constexpr bool is_list<std::vector<T>> = true;
template <class T>
inline constexpr bool is_named = false;
template <class T>
inline constexpr bool is_named<Named<T>> = true;

template <class T>
bool is_set(const T& value) {
  if constexpr (is_list<T>) {
    return !value.empty();
  } else if constexpr (requires { static_cast<bool>(value); }) {
    return static_cast<bool>(value);
  } else {
    return true;
  }
}

}  // namespace gcmeter::model
