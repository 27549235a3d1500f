#pragma once

#include <cstddef>
#include <string_view>

/// How a HotSpot JVM is known from outside.
namespace gcmeter::runtimes::hotspot::signs {

inline constexpr std::string_view launcher = "java";
inline constexpr std::string_view vm_thread = "VM Thread";
inline constexpr std::string_view jvm_library = "libjvm.so";
inline constexpr std::string_view launcher_library = "libjli.so";
/// OpenJ9 has a libjvm.so too, and beside it a library whose name starts so.
inline constexpr std::string_view openj9_library = "libj9vm";

/// A JVM that has started has more.
inline constexpr std::size_t fewest_threads = 5;
inline constexpr std::size_t most_threads_before_vm_thread = 512;

}  // namespace gcmeter::runtimes::hotspot::signs
