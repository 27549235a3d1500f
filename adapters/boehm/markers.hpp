#pragma once

#include <gcmeter/gcmeter.hpp>
#include <sys/types.h>

#include <filesystem>
#include <fstream>
#include <map>
#include <string>

namespace gcmeter::boehm {

/// libgc's marker threads never call the adapter, so it finds them by their names.
class Markers {
 public:
  /// Call it before a collection marks, while the world runs. False once it has given up on finding them all.
  bool enroll(Meter& meter, std::size_t expected) {
    if (members_.size() >= expected) return true;
    if (++searches_ > most_searches) return false;
    std::error_code error;
    for (std::filesystem::directory_iterator task{"/proc/self/task", error}, end; task != end; task.increment(error)) {
      std::string name;
      std::ifstream{task->path() / "comm"} >> name;
      const pid_t tid = std::stoi(task->path().filename());
      if (name.starts_with("GC-marker-") && !members_.contains(tid)) {
        members_.emplace(tid, meter.enroll_tid(groups::gc_parallel_workers, tid));
      }
    }
    return true;
  }

 private:
  /// A new thread takes a moment to name itself.
  static constexpr int most_searches = 16;

  std::map<pid_t, Membership> members_;
  long searches_ = 0;
};

}  // namespace gcmeter::boehm
