// A process whose threads do what its arguments say, in order. It then prints "ready" and lives until its input ends.
//
//   spin NAME MS    a thread that uses MS of CPU, and stays
//   idle NAME N     N threads that sleep
//   churn NAME MS   for ever, one thread after another that each use MS of CPU
//   later           waits for a line of input
//   brief NAME MS   a thread that uses MS of CPU, stays for 300 ms and exits
//   rename OLD NEW  a thread that uses 50 ms as OLD, and 50 ms as NEW
//   last NAME MB    touches MB of memory, and leaves a thread to print its CPU time and exit last
#include <pthread.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <chrono>
#include <cstring>
#include <ctime>
#include <future>
#include <iostream>
#include <string>
#include <thread>
#include <vector>

namespace {

using namespace std::chrono_literals;
using std::chrono::milliseconds;

std::chrono::nanoseconds own_cpu() {
  timespec time{};
  ::clock_gettime(CLOCK_THREAD_CPUTIME_ID, &time);
  return std::chrono::seconds{time.tv_sec} + std::chrono::nanoseconds{time.tv_nsec};
}

void work_as(const std::string& name, milliseconds amount) {
  ::prctl(PR_SET_NAME, name.c_str());
  const auto until = own_cpu() + amount;
  while (own_cpu() < until) {
  }
}

[[noreturn]] void* sleep_for_ever(void* /*unused*/) {
  while (true) ::pause();
}

template <class Work>
void do_and_stay(const Work& work) {
  std::promise<void> done;
  const auto finished = done.get_future();
  std::thread{[work, done = std::move(done)]() mutable {
    work();
    done.set_value();
    sleep_for_ever(nullptr);
  }}.detach();
  finished.wait();
}

void start_idle(const std::string& name, int count) {
  pthread_attr_t small_stack;
  ::pthread_attr_init(&small_stack);
  ::pthread_attr_setstacksize(&small_stack, 131072);
  for (int i = 0; i < count; ++i) {
    pthread_t thread{};
    if (::pthread_create(&thread, &small_stack, sleep_for_ever, nullptr) != 0) ::_exit(3);
    ::pthread_setname_np(thread, name.c_str());
  }
}

[[noreturn]] void exit_last(const std::string& name, std::size_t megabytes) {
  const std::size_t size = megabytes << 20U;
  void* memory = ::mmap(nullptr, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  ::madvise(memory, size, MADV_NOHUGEPAGE);
  std::memset(memory, 1, size);
  std::thread{[name] {
    work_as(name, 100ms);
    std::this_thread::sleep_for(300ms);
    std::cout << own_cpu().count() << '\n' << std::flush;
    ::_exit(0);
  }}.detach();
  while (true) ::syscall(SYS_exit, 0);
}

void perform(const std::string& action, const std::string& name, const std::string& value) {
  if (action == "spin") {
    do_and_stay([=] { work_as(name, milliseconds{std::stoi(value)}); });
  } else if (action == "idle") {
    start_idle(name, std::stoi(value));
  } else if (action == "churn") {
    std::thread{[=] {
      while (true) std::thread{work_as, name, milliseconds{std::stoi(value)}}.join();
    }}.detach();
  } else if (action == "brief") {
    std::thread{[=] {
      work_as(name, milliseconds{std::stoi(value)});
      std::this_thread::sleep_for(300ms);
    }}.join();
  } else if (action == "rename") {
    do_and_stay([=] {
      work_as(name, 50ms);
      work_as(value, 50ms);
    });
  } else if (action == "last") {
    exit_last(name, std::stoul(value));
  } else {
    ::_exit(2);
  }
}

}  // namespace

int main(int argc, char** argv) {
  const std::vector<std::string> words{argv + 1, argv + argc};
  std::string line;
  for (std::size_t i = 0; i < words.size(); ++i) {
    if (words[i] == "later") {
      std::cout << "ready\n" << std::flush;
      std::getline(std::cin, line);
    } else {
      perform(words[i], words.at(i + 1), words.at(i + 2));
      i += 2;
    }
  }
  std::cout << "ready\n" << std::flush;
  while (std::getline(std::cin, line)) {
  }
  ::_exit(0);
}
