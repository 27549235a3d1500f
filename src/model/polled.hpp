#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <variant>

/// What polling a JVM finds. These are also the events of the recorder's files, whose fields keep their names.
/// Times are nanoseconds, and starts count from that of the JVM. A size of 0 is unknown.
namespace gcmeter::model::polled {

/// How a field is stored. A `word` is a text that is often repeated, so a file has it once and then its number.
enum class As : std::uint8_t { number, time, flag, word, text };

struct Pause {
  static constexpr std::string_view type = "gcmeter.Pause";

  std::int64_t start = 0;
  std::int64_t duration = 0;
  std::string name{};
  std::string trigger{};
  bool is_collection = false;
  bool is_full = false;
  bool is_mixed = false;
  bool ends_marking = false;
  bool is_mean = false;         ///< Its duration is the mean of several between two readings.
  bool follows_unseen = false;  ///< The collection before it has no sizes.
  // In KiB. They are known if `capacity` is.
  std::int64_t capacity = 0;
  std::int64_t eden_before = 0;
  std::int64_t eden_after = 0;
  std::int64_t eden_capacity = 0;
  std::int64_t survivor_before = 0;
  std::int64_t survivor_after = 0;
  std::int64_t survivor_capacity = 0;
  std::int64_t old_before = 0;
  std::int64_t old_after = 0;
  std::int64_t old_capacity = 0;
  std::int64_t metaspace = 0;
  std::int64_t metaspace_capacity = 0;
  std::int64_t tenuring_threshold = 0;

  static void fields(auto& field) {
    field(&Pause::duration, "duration", As::time);
    field(&Pause::name, "name", As::word);
    field(&Pause::trigger, "trigger", As::word);
    field(&Pause::is_collection, "collection", As::flag);
    field(&Pause::is_full, "full", As::flag);
    field(&Pause::is_mixed, "mixed", As::flag);
    field(&Pause::ends_marking, "endsMarking", As::flag);
    field(&Pause::is_mean, "mean", As::flag);
    field(&Pause::follows_unseen, "followsUnseen", As::flag);
    field(&Pause::capacity, "capacityKiB", As::number);
    field(&Pause::eden_before, "edenBeforeKiB", As::number);
    field(&Pause::eden_after, "edenAfterKiB", As::number);
    field(&Pause::eden_capacity, "edenCapacityKiB", As::number);
    field(&Pause::survivor_before, "survivorBeforeKiB", As::number);
    field(&Pause::survivor_after, "survivorAfterKiB", As::number);
    field(&Pause::survivor_capacity, "survivorCapacityKiB", As::number);
    field(&Pause::old_before, "oldBeforeKiB", As::number);
    field(&Pause::old_after, "oldAfterKiB", As::number);
    field(&Pause::old_capacity, "oldCapacityKiB", As::number);
    field(&Pause::metaspace, "metaspaceKiB", As::number);
    field(&Pause::metaspace_capacity, "metaspaceCapacityKiB", As::number);
    field(&Pause::tenuring_threshold, "tenuringThreshold", As::number);
  }
};

/// What the threads that run a stop got from the scheduler, in a stretch around the next `Stop`.
struct Waits {
  static constexpr std::string_view type = "gcmeter.Waits";

  std::int64_t start = 0;
  std::int64_t duration = 0;
  std::int64_t workers = 0;
  std::int64_t cpu = 0;
  bool has_run_queue = false;
  std::int64_t run_queue = 0;
  bool has_throttled = false;
  std::int64_t throttled = 0;
  std::int64_t stolen = 0;

  static void fields(auto& field) {
    field(&Waits::duration, "duration", As::time);
    field(&Waits::workers, "workers", As::number);
    field(&Waits::cpu, "cpuTime", As::time);
    field(&Waits::has_run_queue, "hasRunQueue", As::flag);
    field(&Waits::run_queue, "runQueue", As::time);
    field(&Waits::has_throttled, "hasThrottled", As::flag);
    field(&Waits::throttled, "throttled", As::time);
    field(&Waits::stolen, "stolen", As::time);
  }
};

/// A safepoint. The pauses inside it come before it.
struct Stop {
  static constexpr std::string_view type = "gcmeter.Stop";

  std::int64_t start = 0;
  std::int64_t duration = 0;
  std::int64_t reach = 0;
  bool is_mean = false;
  std::int64_t leeway = 0;  ///< By how much its start may be off, where readings were far apart.
  std::string late_thread{};
  std::string late_method{};
  /// The counters are sums, so `duration` may include a part of a neighbour. Some stop was this long. It is not stored.
  std::int64_t at_least = 0;

  static void fields(auto& field) {
    field(&Stop::duration, "duration", As::time);
    field(&Stop::reach, "reach", As::time);
    field(&Stop::is_mean, "mean", As::flag);
    field(&Stop::leeway, "leeway", As::time);
    field(&Stop::late_thread, "lateThread", As::text);
    field(&Stop::late_method, "lateMethod", As::text);
  }
};

/// A long safepoint that is still under way, so far. The next `Stop` takes its place.
struct OpenStop {
  static constexpr std::string_view type = "gcmeter.OpenStop";

  std::int64_t start = 0;
  std::int64_t duration = 0;
  std::int64_t reach = 0;
  std::string pause{};  ///< The name of the one under way, if any.
  std::string trigger{};
  std::string late_thread{};

  static void fields(auto& field) {
    field(&OpenStop::duration, "duration", As::time);
    field(&OpenStop::reach, "reach", As::time);
    field(&OpenStop::pause, "pause", As::text);
    field(&OpenStop::trigger, "trigger", As::text);
    field(&OpenStop::late_thread, "lateThread", As::text);
  }
};

/// What a group of threads used in the next `Sample`.
struct Group {
  static constexpr std::string_view type = "gcmeter.Group";

  std::int64_t start = 0;
  std::string name{};
  bool gc = false;
  std::int64_t cpu = 0;
  std::int64_t run_queue = 0;

  static void fields(auto& field) {
    field(&Group::name, "name", As::word);
    field(&Group::gc, "gc", As::flag);
    field(&Group::cpu, "cpuTime", As::time);
    field(&Group::run_queue, "runQueue", As::time);
  }
};

/// Some seconds of the process, its cgroup and its machine.
struct Sample {
  static constexpr std::string_view type = "gcmeter.Sample";
  /// The recorder takes one so often, unless it is held up.
  static constexpr std::int64_t usual_seconds = 4;

  std::int64_t start = 0;
  std::int64_t duration = 0;
  std::int64_t throttled = 0;
  std::int64_t stolen = 0;
  std::int64_t resident = 0;

  static void fields(auto& field) {
    field(&Sample::duration, "duration", As::time);
    field(&Sample::throttled, "throttled", As::time);
    field(&Sample::stolen, "stolen", As::time);
    field(&Sample::resident, "residentKiB", As::number);
  }
};

/// A reading of the process's memory, in KiB. Most are cheap, and have only a few of the parts.
struct Resident {
  static constexpr std::string_view type = "gcmeter.Resident";

  std::int64_t start = 0;
  std::int64_t threads = 0;
  bool has_direct = false;
  std::int64_t direct_bytes = 0;
  std::int64_t direct_buffers = 0;
  std::int64_t heap = 0, metaspace = 0, code_cache = 0, stacks = 0, gc = 0, malloc = 0, files = 0, other = 0;
  std::int64_t malloc_free = 0;
  std::int64_t limit = 0;  ///< With it, the rest is known.
  std::int64_t own = 0, other_processes = 0, tmpfs = 0, page_cache = 0, kernel = 0;

  static void fields(auto& field) {
    field(&Resident::threads, "threads", As::number);
    field(&Resident::has_direct, "hasDirect", As::flag);
    field(&Resident::direct_bytes, "directBytes", As::number);
    field(&Resident::direct_buffers, "directBuffers", As::number);
    field(&Resident::heap, "heapKiB", As::number);
    field(&Resident::metaspace, "metaspaceKiB", As::number);
    field(&Resident::code_cache, "codeCacheKiB", As::number);
    field(&Resident::stacks, "stacksKiB", As::number);
    field(&Resident::gc, "gcKiB", As::number);
    field(&Resident::malloc, "mallocKiB", As::number);
    field(&Resident::files, "filesKiB", As::number);
    field(&Resident::other, "otherKiB", As::number);
    field(&Resident::malloc_free, "mallocFreeKiB", As::number);
    field(&Resident::limit, "limitKiB", As::number);
    field(&Resident::own, "processKiB", As::number);
    field(&Resident::other_processes, "otherProcessesKiB", As::number);
    field(&Resident::tmpfs, "tmpfsKiB", As::number);
    field(&Resident::page_cache, "pageCacheKiB", As::number);
    field(&Resident::kernel, "kernelKiB", As::number);
  }
};

/// In this stretch the recorder could not write the events of some JVM, which may be another.
struct WriteFailure {
  static constexpr std::string_view type = "gcmeter.WriteFailure";

  std::int64_t start = 0;
  std::int64_t duration = 0;

  static void fields(auto& field) { field(&WriteFailure::duration, "duration", As::time); }
};

struct End {
  static constexpr std::string_view type = "gcmeter.End";

  std::int64_t start = 0;
  std::string how{};  ///< The word for a `model::Ending`.

  static void fields(auto& field) { field(&End::how, "how", As::text); }
};

using Event = std::variant<Pause, Waits, Stop, OpenStop, Group, Sample, End, WriteFailure, Resident>;

}  // namespace gcmeter::model::polled
