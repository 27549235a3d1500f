#include "app/logs/followed_log.hpp"

#include "sources/text/lines.hpp"

namespace gcmeter::app {
namespace {

constexpr std::size_t batch_bytes = std::size_t{256} << 10U;
constexpr Span poll_interval = std::chrono::milliseconds{40};
/// Reading for longer would pass for a delay in which a JVM can be missed.
constexpr Span longest_poll = longest_safe_delay / 2;

}  // namespace

bool FollowedLog::read_batch() {
  const std::string bytes = file_.read(batch_bytes);
  if (bytes.empty() || failure_) return !bytes.empty();
  const std::size_t searched = unread_.size();
  unread_ += bytes;
  const std::size_t last_end = bytes.rfind('\n');
  try {
    if (unread_.size() > sources::longest_line) throw InputError{"the log has a line that is too long"};
    if (last_end == std::string::npos) return true;
    auto stream = sources::input::Stream::of_bytes(std::string_view{unread_}.substr(0, searched + last_end + 1));
    sources::Lines lines{stream, sources::Lines::From::middle};
    const std::string& name = *file_names_.insert(file_.name()).first;
    while (const auto line = lines.next()) reader_.add(*line, {name, ++lines_});
    unread_.erase(0, searched + last_end + 1);
  } catch (const InputError& error) {
    failure_ = error.what();
  }
  return true;
}

bool FollowedLog::poll() {
  const Instant began = Clock::now();
  if (began < next_look_) return false;
  while (read_batch()) {
    if (Clock::now() - began > longest_poll) return true;
  }
  next_look_ = began + poll_interval;
  return false;
}

void FollowedLog::catch_up() {
  while (read_batch()) {
  }
}

Result<std::optional<analysis::RecordedRun>> FollowedLog::finish(std::optional<model::Window::Edge> end) {
  if (end) builder_.window().to = end;
  catch_up();
  try {
    if (failure_) return tl::unexpected{*failure_};
    reader_.run().facts.lost_events |= file_.was_truncated();
    reader_.end_run();
  } catch (const InputError& error) {
    return tl::unexpected<std::string>{error.what()};
  }
  if (!builder_.saw_a_run()) return failure("{}", no_data);
  std::vector<analysis::RecordedRun> runs = builder_.take_runs();
  return runs.empty() ? std::nullopt : std::optional{std::move(runs.back())};
}

}  // namespace gcmeter::app
