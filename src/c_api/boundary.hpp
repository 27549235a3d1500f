#pragma once

#include <algorithm>
#include <cerrno>
#include <cstddef>
#include <cstring>
#include <new>
#include <stdexcept>

#include "gcmeter/gcmeter.h"
#include "gcmeter/gcmeter.hpp"

// NOLINTBEGIN(readability-identifier-naming)
struct gcmeter_phases : gcmeter::Phases {};
struct gcmeter_meter : gcmeter::Meter {
  using Meter::Meter;
};
// NOLINTEND(readability-identifier-naming)

/// What it takes to pass scopes, structs and errors between C and C++.
namespace gcmeter::c_api {

/// Makes a scope in the caller's memory. It is never destroyed: once it has ended, its destructor has nothing to do.
template <class Storage, class Make>
auto& place(Storage* storage, const Make& make) {
  using Scope = decltype(make());
  static_assert(sizeof(Scope) <= sizeof(Storage) && alignof(Scope) <= alignof(Storage));
  return *new (storage) Scope{make()};
}

template <class Scope, class Storage>
Scope& placed(Storage* storage) {
  return *std::launder(reinterpret_cast<Scope*>(storage));
}

/// `failed`, with errno set, in place of an exception.
template <class Result, class Action>
Result guarded(Result failed, const Action& action) noexcept {
  try {
    return action();
  } catch (const std::invalid_argument&) {
    errno = EINVAL;
  } catch (const std::exception&) {
    errno = ENOMEM;
  }
  return failed;
}

template <class T>
T& required(T* pointer) {
  if (!pointer) throw std::invalid_argument{"null"};
  return *pointer;
}

/// Where each struct ended in the release that brought it, which is the least that a caller may give. None of the
/// structs ends in padding, so a new field always changes the size.
template <class Sized>
constexpr std::size_t first_size = 0;
template <>
inline constexpr std::size_t first_size<gcmeter_phase_options> =
    offsetof(gcmeter_phase_options, part_count) + sizeof(std::size_t);
template <>
inline constexpr std::size_t first_size<gcmeter_options> =
    offsetof(gcmeter_options, jfr_max_bytes) + sizeof(std::uint64_t);
template <>
inline constexpr std::size_t first_size<gcmeter_cpu> = offsetof(gcmeter_cpu, gc_total) + sizeof(std::int64_t);
template <>
inline constexpr std::size_t first_size<gcmeter_summary> = offsetof(gcmeter_summary, max) + sizeof(std::int64_t);
template <>
inline constexpr std::size_t first_size<gcmeter_problems> = offsetof(gcmeter_problems, jfr_errno) + sizeof(int);
template <>
inline constexpr std::size_t first_size<gcmeter_collector_options> =
    offsetof(gcmeter_collector_options, earlier_objects) + sizeof(std::int64_t);
template <>
inline constexpr std::size_t first_size<gcmeter_collector_figures> =
    offsetof(gcmeter_collector_figures, objects_collected) + sizeof(std::int64_t);
template <>
inline constexpr std::size_t first_size<gcmeter_cycle_figures> =
    offsetof(gcmeter_cycle_figures, heap_after) + sizeof(std::int64_t);
template <>
inline constexpr std::size_t first_size<gcmeter_phase_figures> =
    offsetof(gcmeter_phase_figures, parallelism) + sizeof(std::int64_t);
template <>
inline constexpr std::size_t first_size<gcmeter_part_figures> =
    offsetof(gcmeter_part_figures, items) + sizeof(std::int64_t);

/// Fields of a newer header are refused unless they are zero.
template <class Sized>
Sized read_sized(const Sized& given) {
  static_assert(first_size<Sized> > 0);
  const std::string_view bytes{reinterpret_cast<const char*>(&given), given.size};
  if (given.size < first_size<Sized> || bytes.find_first_not_of('\0', sizeof given) != std::string_view::npos) {
    throw std::invalid_argument{"size"};
  }
  Sized whole{};
  bytes.copy(reinterpret_cast<char*>(&whole), sizeof whole);
  return whole;
}

/// `size` then says how much was filled.
template <class Sized>
bool write_sized(Sized* wanted, Sized whole) {
  static_assert(first_size<Sized> > 0);
  if (!wanted || wanted->size < first_size<Sized>) return false;
  whole.size = std::min(wanted->size, sizeof whole);
  std::memcpy(wanted, &whole, whole.size);
  return true;
}

}  // namespace gcmeter::c_api
