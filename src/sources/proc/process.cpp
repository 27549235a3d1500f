#include "sources/proc/process.hpp"

#include <dirent.h>
#include <sched.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <cstring>
#include <ctime>
#include <filesystem>

#include "core/parse.hpp"

namespace gcmeter::sources::proc {
namespace {

/// Above the kernel's usual limit on a command line and its environment.
constexpr std::size_t text_limit = std::size_t{8} << 20U;

/// The entries "." and ".." of a directory, which also count among its links.
constexpr std::size_t dot_entries = 2;

std::optional<std::chrono::nanoseconds> read_clock(clockid_t clock) {
  timespec time{};
  if (::clock_gettime(clock, &time) != 0) return std::nullopt;
  return std::chrono::seconds{time.tv_sec} + std::chrono::nanoseconds{time.tv_nsec};
}

/// The numeric names in a directory of /proc, from the given position on.
std::vector<int> numbered_entries(const File& directory, std::size_t position) {
  std::vector<int> numbers;
  if (::lseek(directory.descriptor(), static_cast<off_t>(position), SEEK_SET) < 0) return numbers;
  std::array<char, 8192> buffer;
  ssize_t size = 0;
  while ((size = ::getdents64(directory.descriptor(), buffer.data(), buffer.size())) > 0) {
    decltype(dirent64::d_reclen) length = 0;
    for (const char* entry = buffer.data(); entry < buffer.data() + size; entry += length) {
      std::memcpy(&length, entry + offsetof(dirent64, d_reclen), sizeof length);
      if (const auto number = core::to_integer<int>(entry + offsetof(dirent64, d_name))) numbers.push_back(*number);
    }
  }
  return numbers;
}

std::vector<std::string> read_strings(const File& file) {
  const std::string text = file.read_rest(text_limit).value_or("");
  std::vector<std::string> strings;
  for (std::size_t at = 0; at < text.size(); at += strings.back().size() + 1) strings.emplace_back(&text[at]);
  return strings;
}

std::string variable(const std::vector<std::string>& environment, std::string_view assignment) {
  for (const std::string& entry : environment) {
    if (entry.starts_with(assignment)) return entry.substr(assignment.size());
  }
  return {};
}

std::optional<int> allowed_cpus(int pid) {
  std::array<cpu_set_t, 8> sets{};  // Room for the 8,192 CPUs that Linux supports.
  if (::sched_getaffinity(pid, sizeof sets, sets.data()) != 0) return std::nullopt;
  return CPU_COUNT_S(sizeof sets, sets.data());
}

}  // namespace

Result<void> check_mount() {
  std::error_code error;
  if (std::filesystem::read_symlink("/proc/self", error) == std::to_string(::getpid())) return {};
  return failure("/proc is missing or shows another pid namespace; mount this one's with: mount -t proc proc /proc");
}

std::vector<int> process_ids() {
  return numbered_entries(File::open("/proc", O_DIRECTORY), 0);
}

std::optional<core::CpuTime> process_clock(int pid) {
  clockid_t clock{};
  if (::clock_getcpuclockid(pid, &clock) != 0) return std::nullopt;
  const auto time = read_clock(clock);
  return time ? std::optional{core::CpuTime{*time}} : std::nullopt;
}

std::optional<Stat> stat_of(int pid) {
  std::array<char, 1024> buffer;
  return parse_stat(File::open(fmt::format("/proc/{}/stat", pid)).read_start(buffer).value_or(""));
}

/// Unlike `open`, it does not refuse the id of a thread.
std::optional<Process> Process::open_any(int pid) {
  Process process{pid, File::open(fmt::format("/proc/{}", pid), O_DIRECTORY)};
  process.tasks_ = process.directory_.open_inside("task", O_DIRECTORY);
  const auto stat = process.tasks_ ? process.stat() : std::nullopt;
  if (!stat) return std::nullopt;
  if (clockid_t clock{}; ::clock_getcpuclockid(pid, &clock) == 0) process.clock_ = clock;
  const auto age = read_clock(CLOCK_BOOTTIME).value_or(stat->started) - stat->started;
  process.started_ = std::chrono::steady_clock::now() - age;
  process.birth_ = stat->started;
  return process;
}

Result<Process> Process::open(int pid) {
  auto process = open_any(pid);
  if (!process) {
    if (errno == EMFILE || errno == ENFILE) return failure("cannot read process {}: {}", pid, last_error());
    if (pid <= 0 || !process_clock(pid)) return failure("no process has pid {}", pid);
    return failure("process {} is hidden from this user in /proc; run gcmeter as its owner or as root", pid);
  }
  if (const auto owner = process->status().process_id; owner && owner != pid) {
    return failure("{} is a thread of process {}; give that pid instead", pid, *owner);
  }
  return std::move(*process);
}

std::optional<Process> Process::reopen(int pid, std::chrono::nanoseconds birth) {
  auto process = open_any(pid);
  return process && process->birth_ == birth ? std::move(process) : std::nullopt;
}

std::optional<Stat> Process::stat() const {
  std::array<char, 1024> buffer;
  return parse_stat(directory_.open_inside("stat").read_start(buffer).value_or(""));
}

Status Process::status() const {
  return parse_status(directory_.open_inside("status").read_rest(text_limit).value_or(""));
}

std::string Process::foreign_pid_namespace() const {
  std::error_code unreadable;
  static const std::string ours = std::filesystem::read_symlink("/proc/self/ns/pid", unreadable);
  const std::string its = directory_.link_target("ns/pid");
  return its == ours ? "" : its;
}

std::optional<core::CpuTime> Process::cpu() const {
  // The clock goes by id, so it is ours only if our process still exists afterwards.
  if (const auto time = clock_ ? read_clock(*clock_) : std::nullopt) {
    return thread_count() > 0 ? std::optional{core::CpuTime{*time}} : std::nullopt;
  }
  const auto ticks = stat();
  return ticks ? std::optional{ticks->cpu} : std::nullopt;
}

std::string Process::executable_name() const {
  if (const std::string path = directory_.link_target("exe"); !path.empty()) return std::string{core::base_name(path)};
  // Of another user's process only the names can be read, and a title replaces those too.
  const std::string name = thread_name(pid_).value_or("");
  return name.substr(0, name.find_first_of(" :=@"));
}

model::Identity Process::identity() const {
  const auto environment = read_strings(directory_.open_inside("environ"));
  return {
      .pid = pid_,
      .uid = status().uid,
      .arguments = read_strings(directory_.open_inside("cmdline")),
      .executable = executable_name(),
      .options_before = variable(environment, "JAVA_TOOL_OPTIONS=") + ' ' + variable(environment, "JDK_JAVA_OPTIONS="),
      .options_after = variable(environment, "_JAVA_OPTIONS="),
      .cpus = allowed_cpus(pid_),
  };
}

std::size_t Process::thread_count() const {
  return std::max<std::size_t>(tasks_.status().st_nlink, dot_entries) - dot_entries;
}

std::vector<int> Process::thread_ids(std::size_t skipped) const {
  return numbered_entries(tasks_, skipped == 0 ? 0 : dot_entries + skipped);
}

File Process::open_thread_file(int tid, std::string_view name) const {
  return tasks_.open_inside(fmt::format("{}/{}", tid, name));
}

std::optional<std::string> Process::name_of_own_thread(int inner_tid) const {
  if (status().inner_pid.value_or(pid_) == pid_) return thread_name(inner_tid);
  for (const int tid : thread_ids()) {
    if (parse_status(open_thread_file(tid, "status").read_rest(65536).value_or("")).inner_pid == inner_tid)
      return thread_name(tid);
  }
  return std::nullopt;
}

std::optional<std::string> Process::thread_name(int tid) const {
  std::array<char, 128> buffer;
  const auto line = open_thread_file(tid, "comm").read_start(buffer);
  if (!line || line->empty()) return std::nullopt;
  return std::string{line->substr(0, line->size() - 1)};
}

std::optional<std::vector<int>> Process::children(std::span<const int> childless) const {
  std::optional<std::vector<int>> children;
  for (const int tid : thread_count() == 1 ? std::vector{pid_} : thread_ids()) {
    if (std::ranges::binary_search(childless, tid)) continue;
    const auto text = open_thread_file(tid, "children").read_rest(text_limit);
    if (!text) continue;
    if (!children) children.emplace();
    std::string_view rest = *text;
    while (const auto child = core::to_integer<int>(core::take_word(rest))) children->push_back(*child);
  }
  return children;
}

}  // namespace gcmeter::sources::proc
