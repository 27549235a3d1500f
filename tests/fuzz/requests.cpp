// A libFuzzer target for the readers of requests, and for the join with a run's stops.
#include <sys/mman.h>

#include <cstdint>
#include <cstdlib>

#include "analysis/requests/join.hpp"
#include "model/result.hpp"
#include "sources/input/spool.hpp"
#include "sources/requests/reader.hpp"

// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace gcmeter;
  const sources::File file{::memfd_create("requests", MFD_CLOEXEC)};
  sources::input::write_temporary(file, {reinterpret_cast<const char*>(data), size});
  model::RequestFiles files{{"/proc/self/fd/" + std::to_string(file.descriptor())}};
  if (size % 3 != 0) {
    (size % 2 == 0 ? files.start : files.end) = {size % 3 == 1 ? "date" : "1"};
    files.duration = {"last", 1'000'000};
  }
  constexpr std::int64_t second = 1'000'000'000;
  constexpr std::int64_t start = 1'798'700'000 * second;
  const std::vector<model::Period> stops{{start + second, start + second + (second / 5)}};
  const model::StopTrack track{
      true, stops, stops, {{start + (2 * second), start + (3 * second)}}, {{start, start + (100 * second)}}};
  model::Profile profile{.runs = {{.timeline = model::Timeline{}, .track = std::make_shared<model::StopTrack>(track)}}};
  profile.runs.front().start_time = std::chrono::system_clock::time_point{std::chrono::nanoseconds{start}};
  try {
    analysis::add_requests(profile, sources::requests::read(files), {});
    if (!profile.total.requests || profile.total.requests->text.empty()) std::abort();
  } catch (const InputError&) {
    return 0;
  }
  return 0;
}
