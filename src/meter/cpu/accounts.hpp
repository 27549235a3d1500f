#pragma once

#include <pthread.h>
#include <unistd.h>

#include <atomic>
#include <cstdint>
#include <ctime>
#include <optional>

#include "gcmeter/scopes.hpp"
#include "meter/control.hpp"
#include "meter/cpu/group_table.hpp"
#include "meter/cpu/thread_slots.hpp"

namespace gcmeter::detail {

/// CPU time by group of threads. Each member has a mark of how far its clock has been charged. Whoever moves the mark
/// adds the difference to the group, so no time is lost or counted twice, and nobody waits.
class CpuAccounts : Pinned {
 public:
  CpuAccounts(Recorder& recorder, Control& control, std::uint32_t max_threads);
  ~CpuAccounts();

  GroupId add_group(std::string_view name, bool gc) { return groups_.add(name, gc); }

  OpenMembership join(GroupId group);
  OpenMembership enroll(GroupId group, std::optional<clockid_t> clock);
  void leave(const OpenMembership& membership);

  OpenOperation begin_operation();
  void end_operation(const OpenOperation& operation);

  /// Of all groups if none is given.
  void update(std::optional<GroupId> group = std::nullopt);
  /// Moves every mark without charging, over time during which the meter was off.
  void skip_ahead();
  /// A last update, after which the process's time stands still too.
  void freeze();

  CpuReading read() const;
  std::int64_t unreadable_clocks() const { return unreadable_clocks_; }

 private:
  struct alignas(64) Member {
    std::atomic<clockid_t> clock = 0;  ///< 0 while the slot is free.
    /// Twice the mark, plus 1 while it is a member. It only ever rises, over all the slot's threads, so a swap that
    /// succeeds proves that the fields read before it were those of one membership.
    std::atomic<std::uint64_t> state = 0;
    std::atomic<std::uint64_t> ticket = 0;   ///< `state` as the membership began.
    std::atomic<std::int64_t> since_ns = 0;  ///< The thread's clock at that moment.
    std::atomic<std::uint32_t> group = 0;
    std::atomic<CpuAccounts*> owner = nullptr;

    /// On the thread's clock. It is meaningless if `seen` is out of date.
    std::uint64_t charged_ns(std::uint64_t seen) const {
      return static_cast<std::uint64_t>(since_ns) + ((seen - ticket) / 2);
    }
  };

  /// A thread's outermost GC operation. Entering or leaving a group settles it up to that moment.
  struct Operation {
    static constexpr std::int64_t inactive = 0;
    std::atomic<clockid_t> clock = 0;  ///< 0 while the slot is free.
    std::atomic<std::uint64_t> epoch = 0;
    std::atomic<std::int64_t> settled_ns = inactive;  ///< On the thread's clock.
  };

  static void on_thread_exit(void* slot);
  bool is_declared(GroupId group);
  Member* find_member(clockid_t clock);
  void sample(Member& member, bool charge);
  static bool release(Member& member, std::uint64_t state);
  void count_unreadable(std::uint32_t group);
  Operation* find_operation(clockid_t clock);
  /// Charges the thread's operation, if it has one, up to a time until which it was in `group`.
  void settle_operation(clockid_t clock, std::int64_t until_ns, std::optional<std::uint32_t> group);
  void close_operation(clockid_t clock);

  Recorder& recorder_;
  Control& control_;
  GroupTable groups_;
  ThreadSlots<Member> members_;
  ThreadSlots<Operation> operations_;
  const pid_t pid_ = ::getpid();
  std::optional<pthread_key_t> exit_key_;
  std::optional<std::int64_t> process_start_ns_;
  std::atomic<std::int64_t> operations_ns_ = 0;
  std::atomic<std::int64_t> unreadable_clocks_ = 0;
  std::atomic<bool> missed_a_thread_ = false;
  std::atomic<std::int64_t> frozen_process_ns_ = 0;
  std::atomic<std::int64_t> frozen_at_ns_ = 0;
};

}  // namespace gcmeter::detail
