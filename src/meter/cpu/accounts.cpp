#include "meter/cpu/accounts.hpp"

#include <algorithm>

#include "meter/cpu/thread_clock.hpp"

namespace gcmeter::detail {
namespace {

constexpr std::int32_t no_group = -1;

bool is_member(std::uint64_t state) {
  return state % 2 == 1;
}

/// The first slot that was free, now holding the clock.
template <class Slots, class Projection>
auto claim(Slots& slots, clockid_t clock, Projection clock_in) {
  return std::ranges::find_if(slots, [&](auto& slot) {
    clockid_t free = 0;
    return clock_in(slot).load() == free && clock_in(slot).compare_exchange_strong(free, clock);
  });
}

}  // namespace

CpuAccounts::CpuAccounts(Recorder& recorder, Control& control, std::uint32_t max_threads)
    : recorder_{recorder},
      control_{control},
      members_(max_threads),
      in_operation_(max_threads),
      process_start_ns_{read_process_start()} {
  for (Member& member : members_) member.owner = this;
  // Without a key, a thread that exits while joined is like one that was enrolled.
  if (pthread_key_t key{}; ::pthread_key_create(&key, on_thread_exit) == 0) exit_key_ = key;
}

CpuAccounts::~CpuAccounts() {
  if (exit_key_) ::pthread_key_delete(*exit_key_);
}

void CpuAccounts::on_thread_exit(void* slot) {
  Member& member = *static_cast<Member*>(slot);
  const std::uint64_t ticket = member.ticket;
  if (member.clock != clock_of(::pthread_self())) return;
  member.owner->leave({.slot = static_cast<std::uint32_t>(&member - member.owner->members_.data()), .ticket = ticket});
}

bool CpuAccounts::is_declared(GroupId group) {
  if (static_cast<std::size_t>(group) < groups_.size()) return true;
  control_.misuse("a group is not one of this meter's");
  return false;
}

CpuAccounts::Member* CpuAccounts::find_member(clockid_t clock) {
  const auto found = std::ranges::find_if(
      members_, [&](const Member& member) { return member.clock == clock && is_member(member.state); });
  return found == members_.end() ? nullptr : &*found;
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

  const auto slot = claim(members_, *clock, [](Member& member) -> auto& { return member.clock; });
  if (slot == members_.end()) {
    missed_a_thread_ = true;
    ++control_.over_limit;
    return {};
  }
  if (std::ranges::count_if(members_, [&](const Member& member) { return member.clock == *clock; }) > 1) {
    slot->clock = 0;
    control_.misuse("a thread is in a group already");
    return {};
  }
  const std::uint64_t ticket = slot->state + 1;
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
    if (release(member, state)) return;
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
    const std::uint64_t charged = static_cast<std::uint64_t>(member.since_ns) + ((state - member.ticket) / 2);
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
  frozen_process_ns_ = read_clock(CLOCK_PROCESS_CPUTIME_ID).value_or(0);
  frozen_at_ns_ = read_clock(CLOCK_BOOTTIME).value_or(0);
}

OpenOperation CpuAccounts::begin_operation() {
  const std::uint64_t epoch = control_.epoch();
  const auto clock = clock_of(::pthread_self());
  if (epoch == 0 || !clock ||
      std::ranges::count(in_operation_, *clock, [](const auto& held) { return held.load(); }) > 0)
    return {};
  const Member* member = find_member(*clock);
  const std::int32_t group = member ? static_cast<std::int32_t>(member->group) : no_group;
  if (member && groups_[member->group].gc) return {};

  const auto began = read_clock(CLOCK_THREAD_CPUTIME_ID);
  if (!began) {
    ++unreadable_clocks_;
    return {};
  }
  const auto slot = claim(in_operation_, *clock, [](auto& held) -> auto& { return held; });
  if (slot == in_operation_.end()) {
    missed_a_thread_ = true;
    ++control_.over_limit;
    return {};
  }
  return {&recorder_, epoch, static_cast<std::uint32_t>(slot - in_operation_.begin()), group, *began};
}

void CpuAccounts::end_operation(const OpenOperation& operation) {
  const clockid_t clock = in_operation_[operation.slot].exchange(0);
  if (control_.epoch() != operation.epoch) return;
  const auto ended = read_clock(CLOCK_THREAD_CPUTIME_ID);
  if (clock != clock_of(::pthread_self())) {
    missed_a_thread_ = true;
    control_.misuse("a GC operation ended on another thread than it began on");
  } else if (!ended) {
    ++unreadable_clocks_;
  } else if (Member* member = find_member(clock)) {
    // The group's whole time must cover its operations. The thread may have entered it in the middle of this one.
    sample(*member, true);
    const std::int64_t entered = std::clamp(member->since_ns.load(), operation.began, *ended);
    charge_operation(operation.group, entered - operation.began);
    charge_operation(static_cast<std::int32_t>(member->group), *ended - entered);
  } else {
    charge_operation(operation.group, *ended - operation.began);
  }
}

void CpuAccounts::charge_operation(std::int32_t group, std::int64_t ns) {
  if (group != no_group) {
    Group& counters = groups_[static_cast<std::size_t>(group)];
    if (counters.gc) return;
    counters.operations_ns += ns;
  }
  operations_ns_ += ns;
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
  if (process > 0) reading.process = CpuTime::from_ns(process.value_or(0));
  if (now && process_start_ns_) reading.process_age = WallTime::from_ns(*now - *process_start_ns_);
  return reading;
}

}  // namespace gcmeter::detail
