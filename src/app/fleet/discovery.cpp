#include "app/fleet/discovery.hpp"

#include <unistd.h>

#include <algorithm>
#include <deque>
#include <map>

#include "analysis/live/rates.hpp"
#include "app/fleet/tracked_process.hpp"
#include "app/or_throw.hpp"
#include "model/query.hpp"

namespace gcmeter::app {
namespace {

namespace proc = sources::proc;

/// The recorder writes as often as it searches.
constexpr Span search_interval = std::chrono::seconds{1};
constexpr std::int64_t searches_for_a_sample = model::polled::Sample::usual_seconds;
/// Of the JVMs that have ended, whose events wait for room on the disk.
constexpr std::size_t most_unwritten = 64;

/// What is known of one pid. A process that is not tracked gets another look when it has run and its size has changed.
struct Entry {
  std::unique_ptr<TrackedProcess> tracked{};
  std::optional<CpuTime> cpu{};
  std::chrono::nanoseconds birth{-1};
  std::int64_t mapped_bytes = -1;
  Instant next_look{};
  bool denied = false;
  bool excluded = false;
};

/// Looking at a large process that keeps changing is held to about 0.1% of a core.
Span rest_after_look(std::size_t mappings_and_threads) {
  return mappings_and_threads < 500 ? Span{}
                                    : std::chrono::milliseconds{std::min<std::size_t>(mappings_and_threads, 10'000)};
}

class ProcDiscovery : public Discovery {
 public:
  ProcDiscovery(proc::Process self, DiscoveryOptions options, std::unique_ptr<RecordFolder> folder)
      : self_{std::move(self)},
        own_start_time_{std::chrono::system_clock::now() - (Clock::now() - self_.started())},
        options_{std::move(options)},
        awaited_{options_.pids},
        folder_{std::move(folder)} {}

  void finish() override {
    if (folder_) record(true);
  }

  Instant poll() override {
    const Instant now = Clock::now();
    bool any_polled = false;
    for (TrackedProcess* process : tracked_) {
      process->poll(now);
      any_polled |= process->is_polled();
    }
    if (folder_ && now >= next_record_) {
      record(records_++ % searches_for_a_sample == 0);
      next_record_ = next_tick(now, search_interval);
    }
    return next_tick(Clock::now(), any_polled ? stop_poll_interval : search_interval);
  }

  bool is_done() const override { return !options_.pids.empty() && awaited_.empty(); }

  model::Host refresh() override {
    const Instant began = Clock::now();
    search(true);
    model::Host host{.own_start_time = own_start_time_};
    for (const TrackedProcess* process : tracked_) host.processes.push_back(&process->figures());
    for (const auto& [pid, entry] : entries_) {
      const bool denied =
          entry.tracked ? entry.tracked->figures().counters == model::CountersState::denied : entry.denied;
      if (denied && !entry.excluded) ++host.denied;
    }
    host.own_cpu = self_.cpu().value_or(CpuTime{});
    host.own_resident_bytes = own_memory_.size(self_).value_or(proc::MemorySize{}).resident_bytes;
    host.refresh_time = WallTime{Clock::now() - began};
    return host;
  }

  std::vector<model::Load> refresh_loads(model::Host& host) override {
    const auto before = std::exchange(last_loads_, Clock::now());
    host = refresh();
    return rates_.next(host, before ? WallTime{Clock::now() - *before} : WallTime{});
  }

 private:
  void forget(Entry& entry) {
    auto recorder = entry.tracked ? entry.tracked->record_end() : nullptr;
    if (recorder && !recorder->flush()) unwritten_.push_back(std::move(recorder));
    if (unwritten_.size() > most_unwritten) unwritten_.pop_front();
    entry = {};
  }

  /// Notices the processes that have come and gone. Without `with_readings`, it reads only the busy ones.
  void search(bool with_readings) {
    const Instant now = Clock::now();
    std::vector<int> pids = proc::process_ids();
    if (!options_.pids.empty()) {
      std::erase_if(pids, [this](int pid) { return std::ranges::count(awaited_, pid) == 0; });
      std::erase_if(pids, [](int pid) { return proc::stat_of(pid).value_or(proc::Stat{}).mapped_bytes == 0; });
      awaited_ = pids;
    }
    for (auto entry = entries_.begin(); entry != entries_.end();) {
      const bool is_gone = !std::ranges::binary_search(pids, entry->first);
      if (is_gone) forget(entry->second);
      entry = is_gone ? entries_.erase(entry) : std::next(entry);
    }
    tracked_.clear();
    for (const int pid : pids) {
      if (pid == self_.pid()) continue;
      Entry& entry = entries_[pid];
      // What a JVM uses after its last reading is lost when it ends.
      if (entry.tracked && (with_readings || entry.tracked->has_been_busy()) && !entry.tracked->refresh())
        forget(entry);
      if (!entry.tracked && has_changed(pid, entry, now)) look_at(pid, entry);
      if (entry.tracked) tracked_.push_back(entry.tracked.get());
    }
  }

  void record(bool with_samples) {
    folder_->maintain();
    std::erase_if(unwritten_, [](const auto& recorder) { return recorder->flush(); });
    search(with_samples);
    for (TrackedProcess* process : tracked_) {
      if (with_samples) process->record_sample();
      process->flush();
    }
  }

  static bool has_changed(int pid, Entry& entry, Instant now) {
    const auto cpu = proc::process_clock(pid);
    if (cpu && cpu == entry.cpu) return false;
    const auto stat = proc::stat_of(pid);
    if (!stat) {
      // With hidepid=1 its folder is listed, and closed to us.
      entry = {.cpu = cpu, .denied = errno == EPERM || errno == EACCES};
      return false;
    }
    if (stat->started != entry.birth) entry = {.birth = stat->started};
    if (now < entry.next_look) return false;
    entry.cpu = cpu;
    // Kernel threads and zombies map nothing.
    return std::exchange(entry.mapped_bytes, stat->mapped_bytes) != stat->mapped_bytes && stat->mapped_bytes > 0 &&
           !entry.excluded;
  }

  void look_at(int pid, Entry& entry) {
    auto process = proc::Process::open(pid);
    if (!process) {
      entry = {};
      return;
    }
    const auto files = proc::read_mapped_files(*process);
    entry.denied = !files && process->thread_count() > 0;
    entry.next_look = Clock::now() + rest_after_look(files ? files->mappings : process->thread_count());
    if (!is_jvm(*process, files) && !(files && files->counters)) return;
    entry.tracked = TrackedProcess::adopt(*process, files, ++serial_, options_.reads_memory);
    if (!entry.tracked) {
      // It is still starting, so it gets another look even if its size stays the same.
      entry.mapped_bytes = -1;
    } else if (!model::matches_any_glob(options_.names, entry.tracked->figures().subject.name.value_or(""))) {
      entry.tracked.reset();
      entry.excluded = true;
    } else {
      entry.tracked->follow(*process, options_.diagnoses, folder_.get());
    }
  }

  proc::Process self_;
  proc::AddressSpace own_memory_;
  std::chrono::system_clock::time_point own_start_time_;
  DiscoveryOptions options_;
  std::vector<int> awaited_;
  std::unique_ptr<RecordFolder> folder_;
  std::deque<std::unique_ptr<JvmRecorder>> unwritten_;
  Instant next_record_;
  std::int64_t records_ = 0;
  std::map<int, Entry> entries_;
  std::vector<TrackedProcess*> tracked_;
  std::int64_t serial_ = 0;
  analysis::Rates rates_;
  std::optional<Instant> last_loads_;
};

}  // namespace

std::unique_ptr<Discovery> Discovery::open(const DiscoveryOptions& options,
                                           const std::function<void(const std::string&)>& on_failure) {
  sources::allow_more_descriptors();
  or_throw(proc::check_mount());
  proc::Process self = or_throw(proc::Process::open(::getpid()));
  for (const int pid : options.pids) or_throw(proc::Process::open(pid));
  const RecordFolder::Limits usual;
  const RecordFolder::Limits limits{options.keep.value_or(usual.keep), options.max_bytes.value_or(usual.max_bytes)};
  auto folder = options.folder ? or_throw(RecordFolder::open(*options.folder, limits, on_failure)) : nullptr;
  return std::make_unique<ProcDiscovery>(std::move(self), options, std::move(folder));
}

}  // namespace gcmeter::app
