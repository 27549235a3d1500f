#pragma once

#include <algorithm>
#include <concepts>

#include "model/field.hpp"
#include "model/sums.hpp"

/// The merges that a list of fields can state.
namespace gcmeter::model {

template <Record T>
void add_fields(T& total, const T& part);

namespace merge_detail {

template <class T>
void add_number(T& total, const T& part) {
  if constexpr (requires { total += part; }) {
    total += part;
  }
}

inline void add_number(std::int64_t& total, std::int64_t part) {
  if (__builtin_add_overflow(total, part, &total)) total = INT64_MAX;
}

template <class T>
concept Ordered = std::is_arithmetic_v<T> || std::is_enum_v<T> || requires(T value) { value.ns(); } ||
                  requires(T value) { value.time_since_epoch(); };

template <Record T>
bool have_one_key(const T& one, const T& other) {
  bool are_equal = true;
  for_each_field<T>([&]<class Owner, class Member>(Member Owner::* member, const Field& field) {
    if constexpr (std::equality_comparable<Member> && !is_optional<Member>) {
      if (field.sum == Sum::key && one.*member != other.*member) are_equal = false;
    }
  });
  return are_equal;
}

template <Record T>
void add_record(T& total, const T& part) {
  if constexpr (requires { total.add(part); }) {
    total.add(part);
  } else {
    add_fields(total, part);
  }
}

}  // namespace merge_detail

/// Adds the item to the one that has its key, or appends it. Items that have a `rank` are kept in order of that.
template <Record T>
void add_by_key(std::vector<T>& list, const T& item) {
  const auto same = std::ranges::find_if(list, [&](const T& known) { return merge_detail::have_one_key(known, item); });
  same == list.end() ? list.push_back(item) : merge_detail::add_record(*same, item);
  if constexpr (requires { item.rank(); }) std::ranges::sort(list, {}, &T::rank);
}

namespace merge_detail {

/// Whether a list of this type is ever added by key. It spares the compiler the code for all the others.
template <class T>
concept Keyed = Record<T> && (requires { T::is_keyed; } || requires { FieldsOf<T>::is_keyed; });

template <class T>
void add_known(T& total, const T& part, Sum rule) {
  if constexpr (Ordered<T>) {
    if constexpr (!std::same_as<T, bool>) {
      if (rule == Sum::add) add_number(total, part);
    }
    if (rule == Sum::largest || rule == Sum::largest_known) total = std::max(total, part);
    if (rule == Sum::smallest) total = std::min(total, part);
  } else if constexpr (is_list<T>) {
    if constexpr (Keyed<typename T::value_type>) {
      for (const auto& item : part) add_by_key(total, item);
    } else if constexpr (std::equality_comparable<typename T::value_type> && !is_named<T>) {
      if (rule == Sum::each_once) append_new(total, part);
    }
  } else if constexpr (Record<T>) {
    add_record(total, part);
  }
}

template <class Value>
void add_optional(std::optional<Value>& total, const std::optional<Value>& part, Sum rule) {
  if ((rule == Sum::largest_known || rule == Sum::by_field_known) && !(total && part)) return fill(total, part);
  if constexpr (requires { Value::unseen(); }) {
    if (total || part)
      return add_record(total ? *total : total.emplace(Value::unseen()), part.value_or(Value::unseen()));
  }
  if constexpr (!Record<Value>) {
    if (rule == Sum::same && total != part) total.reset();
  }
  if (rule == Sum::none || !total || !part) return total.reset();
  add_known(*total, *part, rule);
}

template <class T>
void add_field(T& total, const T& part, Sum rule) {
  if (rule == Sum::by_hand || rule == Sum::key) return;
  if constexpr (is_optional<T>) {
    add_optional(total, part, rule);
  } else if (rule == Sum::none) {
    total = T{};
  } else {
    add_known(total, part, rule);
  }
}

}  // namespace merge_detail

/// Adds one run's figures to those of others, as the `Sum` of each field says.
template <Record T>
void add_fields(T& total, const T& part) {
  for_each_field<T>(
      [&](auto member, const Field& field) { merge_detail::add_field(total.*member, part.*member, field.sum); });
}

/// Gives a run what it lacks and another file of the same run has, as the `Join` of each field says.
template <Record T>
void fill_fields(T& known, const T& other, bool cover_the_same_time) {
  for_each_field<T>([&]<class Owner, class Member>(Member Owner::* member, const Field& field) {
    if (field.join == Join::by_hand || (field.join == Join::over_the_same_time && !cover_the_same_time)) return;
    if constexpr (Record<Member>) {
      fill_fields(known.*member, other.*member, cover_the_same_time);
    } else if constexpr (is_optional<Member> || is_list<Member>) {
      if (!is_set(known.*member)) known.*member = other.*member;
    }
  });
}

}  // namespace gcmeter::model
