#include "sources/proc/cgroup.hpp"

#include <unistd.h>

#include <algorithm>
#include <array>

#include "core/parse.hpp"
#include "sources/text/scan.hpp"

namespace gcmeter::sources::proc {
namespace {

using core::take_word;

std::string read_small(const std::string& path) {
  std::array<char, 1024> buffer;
  return std::string{File::open(path).read_start(buffer).value_or("")};
}

/// Nothing for the ways to say that there is no limit: "max", -1, or a number near the largest.
std::optional<std::int64_t> first_number_in(const std::string& path) {
  return number_after(read_small(path), "");
}

bool lists(std::string_view names, std::string_view controller) {
  for (auto name = take_word(names, ","); !name.empty(); name = take_word(names, ",")) {
    if (name == controller) return true;
  }
  return false;
}

struct Membership {
  std::string_view path;
  bool version_1;
};

// 4:cpu,cpuacct:/docker/0123, or 0::/system.slice/app.service
std::optional<Membership> membership(std::string_view cgroups, std::string_view controller) {
  std::optional<Membership> unified;
  for (auto line = take_word(cgroups, "\n"); !line.empty(); line = take_word(cgroups, "\n")) {
    line.remove_prefix(line.find(':') + 1);
    const std::string_view controllers = line.substr(0, line.find(':'));
    const std::string_view path = line.substr(line.find(':') + 1);
    if (lists(controllers, controller)) return Membership{path, true};
    if (controllers.empty()) unified = {path, false};
  }
  return unified;
}

/// Where the files of a process's cgroup are, for one controller.
struct Cgroup {
  /// Its own folder, and then each one above it. Empty if it is not among our mounts.
  std::vector<std::string> folders{};
  bool version_1 = false;
};

// 35 25 0:30 /docker/0123 /sys/fs/cgroup/cpu rw,relatime shared:9 - cgroup cgroup rw,cpu,cpuacct
Cgroup cgroup_for(std::string_view controller, std::string_view cgroups, std::string_view mounts) {
  const auto member = membership(cgroups, controller);
  if (!member) return {};
  Cgroup best{.version_1 = member->version_1};
  for (auto line = take_word(mounts, "\n"); !line.empty(); line = take_word(mounts, "\n")) {
    const bool fits = member->version_1
                          ? contains(line, " - cgroup ") && lists(line.substr(line.rfind(' ') + 1), controller)
                          : contains(line, " - cgroup2 ");
    if (!fits) continue;
    for (int field = 0; field < 3; ++field) take_word(line);
    const std::string_view root = take_word(line);
    std::string_view below = member->path;
    if (root != "/" && !take(below, root)) continue;
    if ((!below.empty() && below.front() != '/') || below.starts_with("/..")) continue;
    std::vector folders{std::string{take_word(line)}};
    for (auto name = take_word(below, "/"); !name.empty(); name = take_word(below, "/"))
      folders.push_back(fmt::format("{}/{}", folders.back(), name));
    // The mount that shows the most ancestors.
    if (folders.size() >= best.folders.size()) best.folders.assign(folders.rbegin(), folders.rend());
  }
  return best;
}

/// A host of containers has thousands of other mounts.
std::string cgroup_mounts() {
  const std::string all = File::open("/proc/self/mountinfo").read_rest(std::size_t{16} << 20U).value_or("");
  std::string kept;
  std::string_view rest = all;
  for (auto line = take_word(rest, "\n"); !line.empty(); line = take_word(rest, "\n")) {
    if (contains(line, " - cgroup")) kept.append(line) += '\n';
  }
  return kept;
}

const std::string& own_mounts() {
  static const std::string mounts = cgroup_mounts();
  return mounts;
}

}  // namespace

std::optional<CpuLimits> CpuLimits::find(std::string_view cgroups, std::string_view mounts) {
  const auto [folders, version_1] = cgroup_for("cpu", cgroups, mounts);
  if (folders.empty() || ::access(folders.front().c_str(), X_OK) != 0) return std::nullopt;
  CpuLimits limits;
  for (const std::string& folder : folders) {
    const auto allowed = first_number_in(folder + (version_1 ? "/cpu.cfs_quota_us" : "/cpu.max"));
    if (!allowed || *allowed == 0) continue;
    const auto period =
        version_1 ? first_number_in(folder + "/cpu.cfs_period_us") : number_after(read_small(folder + "/cpu.max"), " ");
    if (!period || *period == 0) continue;
    const double cpus = static_cast<double>(*allowed) / static_cast<double>(*period);
    limits.quota_ = std::min(limits.quota_.value_or(cpus), cpus);
    // A cgroup counts only the throttling by its own limit.
    limits.stat_files_.push_back(folder + "/cpu.stat");
  }
  return limits;
}

std::optional<CpuLimits> CpuLimits::of(std::string_view cgroups) {
  return find(cgroups, own_mounts());
}

std::optional<WorkerTime> CpuLimits::throttled() const {
  WorkerTime total;
  for (const std::string& path : stat_files_) {
    const std::string text = read_small(path);
    auto ns = number_after(text, "\nthrottled_usec ", microsecond);
    if (!ns) ns = number_after(text, "\nthrottled_time ");
    if (!ns) return std::nullopt;
    total += WorkerTime::from_ns(*ns);
  }
  return total;
}

std::optional<MemoryLimit> MemoryLimit::find(std::string_view cgroups, std::string_view mounts) {
  const auto [folders, version_1] = cgroup_for("memory", cgroups, mounts);
  std::optional<MemoryLimit> tightest;
  for (const std::string& folder : folders) {
    const std::int64_t limit =
        first_number_in(folder + (version_1 ? "/memory.limit_in_bytes" : "/memory.max")).value_or(0);
    // Of two equal limits the outer is met first, since more counts against it.
    if (limit <= 0 || (tightest && limit > tightest->bytes_)) continue;
    tightest.emplace().folder_ = folder;
    tightest->version_1_ = version_1;
    tightest->bytes_ = limit;
  }
  return tightest;
}

std::optional<MemoryLimit> MemoryLimit::of(std::string_view cgroups) {
  return find(cgroups, own_mounts());
}

std::optional<model::ContainerMemory> MemoryLimit::use(std::int64_t anonymous, std::int64_t heap_file) const {
  const std::string rows = '\n' + File::open(folder_ + "/memory.stat").read_rest(16384).value_or("");
  const auto all_anonymous = number_after(rows, version_1_ ? "\ntotal_rss " : "\nanon ");
  const auto cached = number_after(rows, version_1_ ? "\ntotal_cache " : "\nfile ");
  const auto used = first_number_in(folder_ + (version_1_ ? "/memory.usage_in_bytes" : "/memory.current"));
  if (!all_anonymous || !cached || !used) return std::nullopt;
  const std::int64_t shared =
      std::min(number_after(rows, version_1_ ? "\ntotal_shmem " : "\nshmem ").value_or(0), *cached);
  // What a process touched before it was moved here stays charged to its earlier cgroup.
  anonymous = std::min(anonymous, *all_anonymous);
  heap_file = std::min(heap_file, shared);
  return model::ContainerMemory{.own = anonymous + heap_file,
                                .other_processes = *all_anonymous - anonymous,
                                .tmpfs = shared - heap_file,
                                .page_cache = *cached - shared,
                                .kernel = std::max<std::int64_t>(*used - *all_anonymous - *cached, 0)};
}

MemoryKills::MemoryKills(std::string_view cgroups) {
  const auto [folders, version_1] = cgroup_for("memory", cgroups, own_mounts());
  if (!folders.empty()) file_ = folders.front() + (version_1 ? "/memory.oom_control" : "/memory.events");
  marks_.fill(read());
}

MemoryKills::Counts MemoryKills::read() const {
  constexpr std::string_view kills = "\noom_kill ";
  // The host's count is costly to read, and the same for all.
  static std::pair<std::chrono::steady_clock::time_point, std::optional<std::int64_t>> of_host;
  if (const auto now = std::chrono::steady_clock::now(); now - of_host.first > std::chrono::milliseconds{100})
    of_host = {now, number_after(File::open("/proc/vmstat").read_rest(65536).value_or(""), kills)};
  return {number_after(read_small(file_), kills), of_host.second};
}

void MemoryKills::mark() {
  marks_ = {marks_[1], read()};
}

bool MemoryKills::has_risen() const {
  const auto [own, of_host] = read();
  return own ? marks_[0].first && own > marks_[0].first : marks_[0].second && of_host > marks_[0].second;
}

// cpu  user nice system idle iowait irq softirq steal
std::optional<WorkerTime> stolen_time() {
  const std::string text = read_small("/proc/stat");
  std::string_view words = text;
  for (int column = 0; column < 8; ++column) take_word(words);
  const auto ticks = core::to_integer(take_word(words));
  return ticks ? std::optional{WorkerTime::from_ns(*ticks * (1'000'000'000 / ::sysconf(_SC_CLK_TCK)))} : std::nullopt;
}

std::int64_t free_memory() {
  const std::int64_t available = number_after(read_small("/proc/meminfo"), "MemAvailable:", 1024).value_or(0);
  const auto limit = MemoryLimit::of(File::open("/proc/self/cgroup").read_rest(65536).value_or(""));
  return limit ? std::min(available, limit->bytes()) : available;
}

std::string_view cpu_cgroup_path(std::string_view cgroups) {
  return membership(cgroups, "cpu").value_or(Membership{}).path;
}

std::string cgroups_of(const Process& process) {
  return process.directory().open_inside("cgroup").read_rest(65536).value_or("");
}

// /kubepods.slice/kubepods-burstable.slice/kubepods-burstable-pod<UID>.slice/cri-containerd-<ID>.scope
// /system.slice/containerd.service/kubepods-burstable-pod<UID>.slice:cri-containerd:<ID>
// /kubepods/burstable/pod<UID>/<ID>, /docker/<ID>, /lxc.payload.<NAME>, /machine.slice/machine-<NAME>.scope
model::Placement placement_of(std::string_view cgroup_path) {
  constexpr std::size_t id_size = 64;
  constexpr std::size_t uid_size = 36;
  constexpr std::size_t static_uid_size = 32;
  model::Placement placement{.cgroup = std::string{cgroup_path}};
  for (auto part = take_word(cgroup_path, "/:"); !part.empty(); part = take_word(cgroup_path, "/:")) {
    if (part.ends_with(".scope") || part.ends_with(".slice")) part = part.substr(0, part.rfind('.'));
    const std::size_t digits = part.size() - (part.find_last_not_of("0123456789abcdef") + 1);
    const std::size_t pod = part.rfind("pod");
    if (digits == id_size && part.find("conmon") == std::string_view::npos) {
      placement.container_id = part.substr(part.size() - id_size);
    } else if (pod != std::string_view::npos &&
               (part.size() == pod + 3 + uid_size || part.size() == pod + 3 + static_uid_size)) {
      placement.pod_uid = part.substr(pod + 3);
      std::ranges::replace(placement.pod_uid, '_', '-');
    }
    for (const std::string_view prefix : {"lxc.payload.", "machine-"}) {
      if (part.starts_with(prefix)) placement.container_id = part.substr(prefix.size());
    }
  }
  return placement;
}

}  // namespace gcmeter::sources::proc
