#include "app/logs/followed_log.hpp"

#include "model/sums.hpp"
#include "sources/text/lines.hpp"

namespace gcmeter::app {
namespace {

constexpr std::size_t batch_bytes = std::size_t{256} << 10U;
constexpr Span poll_interval = std::chrono::milliseconds{40};
/// Reading for longer would pass for a delay in which a JVM can be missed.
constexpr Span longest_poll = longest_safe_delay / 2;

}  // namespace

void FollowedLog::add(std::string_view text, const std::string& file) {
  sources::logs::Line line = describer_->describe(text);
  line.number = ++lines_;
  // A JVM writes its own log in order, so any cut is where an earlier JVM's lines end.
  if (cutter_.add(line, lines_)) {
    parser_->finish();
    parser_ = sources::hotspot_log::syntax.make_parser(builder_, names_);
    seen_ = {};
  }
  if (text.empty() || (line.is_unique && seen_.is_copy(line, line.time, this, 1)) || !parser_->add(line, file)) return;
  std::vector<model::Source>& files = parser_->facts.sources;
  if (files.empty() || files.back().path != file) append_new(files, {sources::logs::log_source(file)});
}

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
    sources::Lines lines{stream};
    const std::string& name = *file_names_.insert(file_.name()).first;
    while (const sources::TextLine* line = lines.next()) add(line->text, name);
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
    parser_->facts.lost_events |= file_.was_truncated();
    parser_->finish();
  } catch (const InputError& error) {
    return tl::unexpected<std::string>{error.what()};
  }
  if (!builder_.saw_a_run()) return failure("{}", no_data);
  std::vector<analysis::RecordedRun> runs = builder_.take_runs();
  return runs.empty() ? std::nullopt : std::optional{std::move(runs.back())};
}

}  // namespace gcmeter::app
