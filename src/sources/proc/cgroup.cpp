#include "sources/proc/cgroup.hpp"

#include <unistd.h>

#include <algorithm>
#include <array>

#include "core/parse.hpp"

namespace gcmeter::sources::proc {
namespace {

using core::take_word;

std::string read_small(const std::string& path) {
  std::array<char, 1024> buffer;
  return std::string{File::open(path).read_start(buffer).value_or("")};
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

struct Place {
  std::string mount_point;
  std::string_view below;
};

// 35 25 0:30 /docker/0123 /sys/fs/cgroup/cpu rw,relatime shared:9 - cgroup cgroup rw,cpu,cpuacct
std::optional<Place> place_of(Membership member, std::string_view mounts, std::string_view controller) {
  std::optional<Place> best;
  for (auto line = take_word(mounts, "\n"); !line.empty(); line = take_word(mounts, "\n")) {
    const bool fits = member.version_1 ? line.find(" - cgroup ") != std::string_view::npos &&
                                             lists(line.substr(line.rfind(' ') + 1), controller)
                                       : line.find(" - cgroup2 ") != std::string_view::npos;
    if (!fits) continue;
    for (int field = 0; field < 3; ++field) take_word(line);
    std::string_view root = take_word(line);
    if (root == "/") root = "";
    if (!member.path.starts_with(root)) continue;
    std::string_view below = member.path.substr(root.size());
    if (below == "/") below = "";
    if ((!below.empty() && below.front() != '/') || below.starts_with("/..")) continue;
    // The mount that shows the most ancestors.
    if (!best || below.size() >= best->below.size()) best = {std::string{take_word(line)}, below};
  }
  return best;
}

/// A host of containers has thousands of other mounts.
std::string cgroup_mounts() {
  const std::string all = File::open("/proc/self/mountinfo").read_rest(std::size_t{16} << 20U).value_or("");
  std::string kept;
  std::string_view rest = all;
  for (auto line = take_word(rest, "\n"); !line.empty(); line = take_word(rest, "\n")) {
    if (line.find(" - cgroup") != std::string_view::npos) kept.append(line) += '\n';
  }
  return kept;
}

const std::string& own_mounts() {
  static const std::string mounts = cgroup_mounts();
  return mounts;
}

}  // namespace

void CpuLimits::add_level(const std::string& folder, bool version_1) {
  const std::string text = read_small(folder + (version_1 ? "/cpu.cfs_quota_us" : "/cpu.max"));
  std::string_view words = text;
  const auto allowed = core::to_integer(take_word(words));
  if (allowed <= 0) return;
  const std::string period_text = version_1 ? read_small(folder + "/cpu.cfs_period_us") : std::string{words};
  words = period_text;
  const auto period = core::to_integer(take_word(words));
  if (!allowed || !period || *period <= 0) return;
  const double cpus = static_cast<double>(*allowed) / static_cast<double>(*period);
  quota_ = std::min(quota_.value_or(cpus), cpus);
  stat_files_.push_back(folder + "/cpu.stat");
}

std::optional<CpuLimits> CpuLimits::find(std::string_view cgroups, std::string_view mounts) {
  const auto member = membership(cgroups, "cpu");
  const auto place = member ? place_of(*member, mounts, "cpu") : std::nullopt;
  if (!member || !place || ::access((place->mount_point + std::string{place->below}).c_str(), X_OK) != 0)
    return std::nullopt;
  CpuLimits limits;
  // A cgroup counts only the throttling by its own limit.
  for (std::string_view below = place->below;; below = below.substr(0, below.rfind('/'))) {
    limits.add_level(place->mount_point + std::string{below}, member->version_1);
    if (below.empty()) return limits;
  }
}

std::optional<CpuLimits> CpuLimits::of(std::string_view cgroups) {
  return find(cgroups, own_mounts());
}

std::optional<std::int64_t> find_memory_limit(std::string_view cgroups, std::string_view mounts) {
  // Version 1 has a huge number for no limit.
  constexpr std::int64_t unlimited = std::int64_t{1} << 60;
  const auto member = membership(cgroups, "memory");
  const auto place = member ? place_of(*member, mounts, "memory") : std::nullopt;
  if (!member || !place) return std::nullopt;
  std::int64_t tightest = unlimited;
  for (std::string_view below = place->below;; below = below.substr(0, below.rfind('/'))) {
    const std::string text = read_small(place->mount_point + std::string{below} +
                                        (member->version_1 ? "/memory.limit_in_bytes" : "/memory.max"));
    std::string_view words = text;
    tightest = std::min(tightest, core::to_integer(take_word(words)).value_or(unlimited));
    if (below.empty()) return tightest > 0 && tightest < unlimited ? std::optional{tightest} : std::nullopt;
  }
}

std::optional<std::int64_t> memory_limit_of(std::string_view cgroups) {
  return find_memory_limit(cgroups, own_mounts());
}

std::optional<WorkerTime> CpuLimits::throttled() const {
  WorkerTime total;
  for (const std::string& path : stat_files_) {
    const std::string text = read_small(path);
    std::optional<std::int64_t> ns;
    std::string_view words = text;
    for (auto key = take_word(words); !key.empty(); key = take_word(words)) {
      const auto value = core::to_integer(take_word(words));
      if (key == "throttled_time") ns = value;
      if (key == "throttled_usec" && value && *value < INT64_MAX / 1000) ns = *value * 1000;
    }
    if (!ns) return std::nullopt;
    total += WorkerTime::from_ns(*ns);
  }
  return total;
}

MemoryKills::MemoryKills(std::string_view cgroups) {
  const auto member = membership(cgroups, "memory");
  if (const auto place = member ? place_of(*member, own_mounts(), "memory") : std::nullopt; member && place)
    file_ =
        place->mount_point + std::string{place->below} + (member->version_1 ? "/memory.oom_control" : "/memory.events");
  marks_.fill(read());
}

MemoryKills::Counts MemoryKills::read() const {
  const auto kills_in = [](std::string_view text) {
    constexpr std::string_view key = "\noom_kill ";
    const std::size_t at = text.find(key);
    text.remove_prefix(at == std::string_view::npos ? text.size() : at + key.size());
    return core::to_integer(take_word(text));
  };
  // The host's count is costly to read, and the same for all.
  static std::pair<std::chrono::steady_clock::time_point, std::optional<std::int64_t>> of_host;
  if (const auto now = std::chrono::steady_clock::now(); now - of_host.first > std::chrono::milliseconds{100})
    of_host = {now, kills_in(File::open("/proc/vmstat").read_rest(65536).value_or(""))};
  return {kills_in(read_small(file_)), of_host.second};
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
  const std::string text = read_small("/proc/meminfo");
  std::string_view words = std::string_view{text}.substr(std::min(text.size(), text.find("MemAvailable:")));
  take_word(words);
  const std::int64_t available = core::to_integer(take_word(words)).value_or(0) * 1024;
  return std::min(available,
                  memory_limit_of(File::open("/proc/self/cgroup").read_rest(65536).value_or("")).value_or(available));
}

std::string_view cpu_cgroup_path(std::string_view cgroups) {
  return membership(cgroups, "cpu").value_or(Membership{}).path;
}

std::string cgroups_of(const Process& process) {
  return process.directory().open_inside("cgroup").read_rest(65536).value_or("");
}

}  // namespace gcmeter::sources::proc
