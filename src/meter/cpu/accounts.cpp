#include "meter/cpu/accounts.hpp"

#include <algorithm>

#include "meter/cpu/thread_clock.hpp"

namespace gcmeter::detail {
namespace {

bool is_member(std::uint64_t state) {
  return state % 2 == 1;
}

/// Null if there is none. The table may grow meanwhile.
template <class Slot, class Test>
Slot* find_slot(const ThreadSlots<Slot>& slots, Test is_wanted) {
  for (Slot& slot : slots) {
    if (is_wanted(slot)) return &slot;
  }
  return nullptr;
}

}  // namespace

CpuAccounts::CpuAccounts(Recorder& recorder, Control& control, std::uint32_t max_threads)
    : recorder_{recorder},
      control_{control},
      members_{std::min(max_threads, most_threads())},
      operations_{std::min(max_threads, most_threads())},
      process_start_ns_{read_process_start()} {
  // Without a key a thread's exit goes unnoticed, and its time counts only up to the last update.
  if (pthread_key_t key{}; ::pthread_key_create(&key, on_thread_exit) == 0) exit_key_ = key;
}

CpuAccounts::~CpuAccounts() {
  if (exit_key_) ::pthread_key_delete(*exit_key_);
}

void CpuAccounts::on_thread_exit(void* slot) {
  Member& member = *static_cast<Member*>(slot);
  const std::uint64_t ticket = member.ticket;
  const clockid_t clock = member.clock;
  if (clock != clock_of(::pthread_self())) return;
  CpuAccounts& owner = *member.owner;
  owner.leave({.slot = static_cast<std::uint32_t>(&member - owner.members_.begin()), .ticket = ticket});
  owner.close_operation(clock);
}

bool CpuAccounts::is_declared(GroupId group) {
  if (static_cast<std::size_t>(group) < groups_.size()) return true;
  control_.misuse("a group is not one of this meter's");
  return false;
}

CpuAccounts::Member* CpuAccounts::find_member(clockid_t clock) {
  return find_slot(members_, [&](const Member& member) { return member.clock == clock && is_member(member.state); });
}

OpenMembership CpuAccounts::join(GroupId group) {
  const OpenMembership membership = enroll(group, clock_of(::pthread_self()));
  if (membership.recorder && exit_key_) ::pthread_setspecific(*exit_key_, &members_[membership.slot]);
  return membership;
}

OpenMembership CpuAccounts::enroll(GroupId group_id, std::optional<clockid_t> clock) {
  if (control_.is_shut_down() || !is_declared(group_id)) return {};
  const auto group = static_cast<std::uint32_t>(group_id);
  const auto since = clock ? read_clock(*clock) : std::nullopt;
  if (!clock || !since) {
    count_unreadable(group);
    return {};
  }
  // This frees the slot of an exited thread that had the same id.
  if (Member* earlier = find_member(*clock)) sample(*earlier, control_.epoch() != 0);

  Member* const slot = members_.claim(*clock);
  if (!slot) {
    missed_a_thread_ = true;
    ++control_.over_limit;
    return {};
  }
  if (std::ranges::count_if(members_, [&](const Member& member) { return member.clock == *clock; }) > 1) {
    slot->clock = 0;
    control_.misuse("a thread is in a group already");
    return {};
  }
  settle_operation(*clock, *since, std::nullopt);
  const std::uint64_t ticket = slot->state + 1;
  slot->owner = this;
  slot->ticket = ticket;
  slot->since_ns = *since;
  slot->group = group;
  slot->state = ticket;
  ++groups_[group].threads;
  return {&recorder_, static_cast<std::uint32_t>(slot - members_.begin()), ticket};
}

bool CpuAccounts::release(Member& member, std::uint64_t state) {
  if (!member.state.compare_exchange_strong(state, state + 1)) return false;
  member.clock = 0;
  return true;
}

void CpuAccounts::leave(const OpenMembership& membership) {
  Member& member = members_[membership.slot];
  if (control_.epoch() != 0 && member.ticket == membership.ticket) sample(member, true);
  for (std::uint64_t state = member.state; is_member(state) && member.ticket == membership.ticket;
       state = member.state) {
    const clockid_t clock = member.clock;
    const std::uint32_t group = member.group;
    const std::uint64_t charged = member.charged_ns(state);
    if (!release(member, state)) continue;
    settle_operation(clock, static_cast<std::int64_t>(charged), group);
    return;
  }
}

void CpuAccounts::count_unreadable(std::uint32_t group) {
  groups_[group].clock_failed = true;
  ++unreadable_clocks_;
}

void CpuAccounts::sample(Member& member, bool charge) {
  // Whoever wins the second round read the clock after this call began, so there is no need of a third.
  for (int round = 0; round < 2; ++round) {
    std::uint64_t state = member.state;
    if (!is_member(state)) return;
    const std::uint32_t group = member.group;
    const std::uint64_t charged = member.charged_ns(state);
    const auto reading = read_clock(member.clock);
    const auto now = static_cast<std::uint64_t>(reading.value_or(0));
    // A clock that is behind is that of a new thread with the same id.
    if (!reading || now < charged) {
      if (release(member, state)) count_unreadable(group);
    } else if (member.state.compare_exchange_strong(state, state + (2 * (now - charged)))) {
      if (charge) groups_[group].cpu_ns += static_cast<std::int64_t>(now - charged);
      return;
    }
  }
}

void CpuAccounts::update(std::optional<GroupId> group) {
  if (control_.epoch() == 0 || (group && !is_declared(*group))) return;
  for (Member& member : members_) {
    if (!group || member.group == static_cast<std::uint32_t>(*group)) sample(member, true);
  }
}

void CpuAccounts::skip_ahead() {
  for (Member& member : members_) sample(member, false);
}

void CpuAccounts::freeze() {
  update();
  if (std::ranges::any_of(operations_, [](const Operation& open) { return open.clock != 0; })) missed_a_thread_ = true;
  frozen_process_ns_ = read_clock(CLOCK_PROCESS_CPUTIME_ID).value_or(0);
  frozen_at_ns_ = read_clock(CLOCK_BOOTTIME).value_or(0);
}

CpuAccounts::Operation* CpuAccounts::find_operation(clockid_t clock) {
  return find_slot(operations_, [&](const Operation& open) { return open.clock == clock; });
}

OpenOperation CpuAccounts::begin_operation() {
  const std::uint64_t epoch = control_.epoch();
  const auto clock = clock_of(::pthread_self());
  if (epoch == 0 || !clock || find_operation(*clock)) return {};
  const auto began = read_clock(CLOCK_THREAD_CPUTIME_ID);
  if (!began) {
    ++unreadable_clocks_;
    return {};
  }
  Operation* const slot = operations_.claim(*clock);
  if (!slot) {
    missed_a_thread_ = true;
    ++control_.over_limit;
    return {};
  }
  slot->epoch = epoch;
  slot->settled_ns = std::max<std::int64_t>(*began, 1);
  return {&recorder_, *clock};
}

void CpuAccounts::settle_operation(clockid_t clock, std::int64_t until_ns, std::optional<std::uint32_t> group) {
  Operation* open = find_operation(clock);
  if (!open) return;
  std::int64_t from = open->settled_ns;
  do {
    if (from == Operation::inactive || from >= until_ns || open->clock != clock || open->epoch != control_.epoch())
      return;
  } while (!open->settled_ns.compare_exchange_weak(from, until_ns));
  if (group && groups_[*group].gc) return;
  if (group) groups_[*group].operations_ns += until_ns - from;
  operations_ns_ += until_ns - from;
}

void CpuAccounts::close_operation(clockid_t clock) {
  Operation* open = find_operation(clock);
  if (!open) return;
  open->settled_ns = Operation::inactive;
  open->clock = 0;
}

void CpuAccounts::end_operation(const OpenOperation& operation) {
  const auto clock = static_cast<clockid_t>(operation.thread);
  if (clock != clock_of(::pthread_self())) {
    missed_a_thread_ = true;
    if (::getpid() == pid_) control_.misuse("a GC operation ended on another thread than it began on");
  } else if (const auto ended = read_clock(CLOCK_THREAD_CPUTIME_ID); !ended) {
    ++unreadable_clocks_;
  } else if (Member* member = control_.epoch() != 0 ? find_member(clock) : nullptr) {
    // First, so that the group's whole time covers its operations.
    sample(*member, true);
    settle_operation(clock, *ended, member->group.load());
  } else {
    settle_operation(clock, *ended, std::nullopt);
  }
  close_operation(clock);
}

CpuReading CpuAccounts::read() const {
  CpuReading reading{.operations = CpuTime::from_ns(operations_ns_), .unreadable_clocks = unreadable_clocks_};
  reading.complete = reading.unreadable_clocks == 0 && !missed_a_thread_ && !control_.was_ever_off();
  for (std::size_t i = 0; i < groups_.size(); ++i) {
    const Group& group = groups_[i];
    const std::int64_t operations = group.operations_ns;
    const std::int64_t cpu = group.cpu_ns;
    reading.groups.at(i) = {.name = group.name,
                            .gc = group.gc,
                            .in_use = group.threads > 0 || group.clock_failed,
                            .unreadable = cpu == 0 && group.clock_failed,
                            .threads = group.threads,
                            .cpu = CpuTime::from_ns(cpu),
                            .operations = CpuTime::from_ns(std::min(operations, cpu))};
  }
  // Read last, so that it covers the groups.
  const bool frozen = frozen_at_ns_ != 0;
  const auto process = frozen ? frozen_process_ns_.load() : read_clock(CLOCK_PROCESS_CPUTIME_ID);
  const auto now = frozen ? frozen_at_ns_.load() : read_clock(CLOCK_BOOTTIME);
  // A forked child has its parent's groups, but a clock of its own.
  if (process > 0 && ::getpid() == pid_) reading.process = CpuTime::from_ns(process.value_or(0));
  if (now && process_start_ns_) reading.process_age = WallTime::from_ns(*now - *process_start_ns_);
  return reading;
}

}  // namespace gcmeter::detail
