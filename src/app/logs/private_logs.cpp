#include "app/logs/private_logs.hpp"

#include <algorithm>
#include <cstdlib>

#include "analysis/merge/add_log.hpp"
#include "app/launch/marked_command.hpp"
#include "app/logs/option_check.hpp"
#include "core/parse.hpp"
#include "model/common_notes.hpp"
#include "runtimes/hotspot/advice.hpp"
#include "sources/jdk_home.hpp"

namespace gcmeter::app {
namespace {

const model::NoteKind no_log_note{
    "no_log", "gcmeter could not give a JVM a log. Follow the note, which may ask for `--log-children`.",
    "No GC log was added, so phases are unknown: {reason}."};
const model::NoteKind log_left_note{
    "log_left",
    "A JVM that outlived the command still writes gcmeter's log. End that JVM, and a later `run` removes the files.",
    "It goes on logging to {folder}, and keeps at most {most_bytes}. A later run of "
    "gcmeter removes that once the JVM has ended."};

std::string variable(const char* name) {
  const char* value = std::getenv(name);
  return value ? value : "";
}

}  // namespace

void PrivateLogs::choose_options(const runtimes::hotspot::JavaCommand& given, bool light) {
  if (is_legacy_) {
    injected_ = fmt::format("{}", fmt::join(runtimes::hotspot::legacy_log_detail, " "));
    options_ = runtimes::hotspot::legacy_log_options(place_.path("%p"), place_.rotation());
  } else {
    injected_ =
        light ? runtimes::hotspot::light_log_selectors : runtimes::hotspot::log_selectors(given, query_.each_worker);
    options_ = {runtimes::hotspot::unified_log_option(injected_, place_.path("%p"), place_.rotation())};
  }
}

void PrivateLogs::suit_other_releases() {
  if (is_legacy_) {
    const auto later = runtimes::hotspot::options_for_later_children(place_.path("%p"), place_.rotation());
    options_.insert(options_.begin(), later.begin(), later.end());
  }
  options_.emplace(options_.begin(), runtimes::hotspot::skip_unknown_options);
}

void PrivateLogs::ask_children(bool light) {
  is_for_children_ = true;
  injected_ = light ? runtimes::hotspot::light_log_selectors
                    : runtimes::hotspot::log_selectors({{}, std::nullopt}, query_.each_worker);
  // A JVM that is given its parent's options has ours twice, and would warn of that on its standard output. Saying so
  // resets the decorators of that stream, which a user may have set.
  std::vector<std::string> ours;
  if (variable("JAVA_TOOL_OPTIONS").find("-Xlog") == std::string::npos) ours = {"-Xlog:logging=error"};
  ours.push_back(runtimes::hotspot::unified_log_option(injected_, place_.path("%p"), place_.rotation()));
  options_.insert(options_.end(), ours.begin(), ours.end());
  const std::string given = variable("JDK_JAVA_OPTIONS");
  ::setenv("JDK_JAVA_OPTIONS", fmt::format("{}{}{}", fmt::join(ours, " "), given.empty() ? "" : " ", given).c_str(), 1);
}

std::optional<PrivateLogs> PrivateLogs::ask_for(std::vector<std::string>& command, Logging logging,
                                                const model::Query& query, std::vector<model::Warning>& warnings) {
  using Reach = Logging::Reach;
  if (logging.reach == Reach::none || (logging.reach == Reach::command && core::base_name(command.front()) != "java"))
    return std::nullopt;
  const auto decline = [&](std::string_view why) {
    warnings.push_back(no_log_note({{"reason", std::string{why}}}));
    return std::nullopt;
  };
  auto place = LogPlace::choose();
  if (!place && logging.reach == Reach::marks) command = with_options(command, {});
  if (!place) return decline(place.error());
  PrivateLogs logs{std::move(*place), query};
  if (logging.reach == Reach::marks) {
    logs.is_legacy_ = logging.is_legacy;
    logs.choose_options({{}, std::nullopt}, logging.light);
    command = with_options(command, logs.options_);
    return logs;
  }
  const sources::LogSyntax syntax = core::base_name(command.front()) == "java" ? sources::log_syntax_of(command.front())
                                                                               : sources::LogSyntax::unknown;
  if (logging.reach == Reach::children) {
    if (syntax == sources::LogSyntax::unified && knows_its_options(command, false)) {
      logs.suit_other_releases();
      command.insert(command.begin() + 1, logs.options_.front());
    }
    logs.ask_children(logging.light);
    return logs;
  }

  const runtimes::hotspot::JavaCommand given{
      {.arguments = command,
       .executable = "java",
       .options_before = variable("JAVA_TOOL_OPTIONS") + ' ' + variable("JDK_JAVA_OPTIONS"),
       .options_after = variable("_JAVA_OPTIONS")},
      std::nullopt};
  logs.is_legacy_ = syntax == sources::LogSyntax::legacy;
  if (syntax == sources::LogSyntax::unknown)
    return decline("which JDK this java belongs to is not known. Give the path of its bin/java, or use --log-children");
  if (logs.is_legacy_ && runtimes::hotspot::has_own_legacy_log(given))
    return decline("JDK 8 has one log, and the command uses it. `gcmeter report` reads that");
  logs.choose_options(given, logging.light);
  if (knows_its_options(command, logs.is_legacy_)) logs.suit_other_releases();
  command.insert(command.begin() + 1, logs.options_.begin(), logs.options_.end());
  return logs;
}

std::unique_ptr<FollowedLog> PrivateLogs::follow(const model::Identity& jvm, Instant start) const {
  // JDK 8 writes "pid" before the number, and may have passed its options to a later JDK.
  const bool says_pid =
      is_legacy_ && sources::log_syntax_of(fmt::format("/proc/{}/exe", jvm.pid)) != sources::LogSyntax::unified;
  sources::RotatingFile file{{.folder = sources::File::open(place_.folder(), O_PATH),
                              .name = place_.file_name(fmt::format("{}{}", says_pid ? "pid" : "", jvm.pid)),
                              .owner = jvm.uid.value_or(0)}};
  const std::int64_t origin = is_legacy_ ? 0 : Span{start.time_since_epoch()}.count();
  return std::make_unique<FollowedLog>(std::move(file), query_, model::Stamp{.uptime = origin});
}

void PrivateLogs::leave_our_options_out(model::Subject& subject) const {
  std::vector<std::string> arguments = subject.arguments.value_or(std::vector<std::string>{});
  // Ours come first, and the user may have given one of the same.
  for (const std::string& option : options_) {
    if (const auto ours = std::ranges::find(arguments, option); ours != arguments.end()) arguments.erase(ours);
  }
  subject.arguments = std::move(arguments);
  if (subject.options)
    std::erase_if(*subject.options, [this](const std::string& word) { return std::ranges::count(options_, word) > 0; });
}

void PrivateLogs::add_to(model::MeasuredRun& live, FollowedLog& log, Extent extent) const {
  auto logged = log.finish();
  const bool was_asked =
      (live.subject.arguments && std::ranges::count(*live.subject.arguments, options_.back()) > 0) || log.was_found();
  if (was_asked) leave_our_options_out(live.subject);
  if (extent.outlives_gcmeter && was_asked) {
    const runtimes::hotspot::Rotation rotation = place_.rotation();
    live.warnings.push_back(
        log_left_note({{"folder", place_.folder()}, {"most_bytes", (rotation.files + 1) * rotation.file_bytes}}));
  }
  if (std::optional<analysis::RecordedRun> run = logged ? std::move(*logged) : std::nullopt) {
    run->has_its_start |= !extent.is_whole_life;
    // The uptimes of JDK 8 start when its launcher has loaded the JVM.
    if (is_legacy_) live.evidence.activity.join_error = WallTime{std::chrono::milliseconds{100}};
    run->run.sources = {{.kind = model::SourceKind::gclog, .injected = injected_}};
    // Shenandoah's tables, which our log has, name pacing only where there was some.
    if (live.subject.collector == model::Collector::shenandoah && model::has_workers(run->run) && !run->run.stalls)
      run->run.stalls = model::Stalls{.count = 0};
    std::erase_if(run->run.warnings, [](const model::Warning& warning) {
      return model::NoteKind::traits_of(warning).is_advice_on_logging;
    });
    return analysis::add_log(live, std::move(*run));
  }
  // A JVM that did not start has its own note, and a log may have nothing in a window.
  if (!live.cpu.value_or(model::Cpu{}).gc || (logged && !extent.is_whole_life)) return;
  if (was_asked && !is_legacy_ && runtimes::hotspot::jvm_of(live).is_legacy()) {
    live.warnings.push_back(
        no_log_note({{"reason", std::string{"this JVM is of JDK 8, and got a later JDK's options"}}}));
  } else if (was_asked) {
    const std::string why = log.was_found() && !logged && logged.error() != FollowedLog::no_data
                                ? logged.error()
                                : "the JVM's own options, such as -Xlog:disable, turned gcmeter's log off";
    live.warnings.push_back(model::notes::log_unusable({{"reason", why}}));
  } else if (is_for_children_) {
    live.warnings.push_back(no_log_note.worded(
        "A JVM wrote no log, so its phases are unknown. --log-children reaches those from JDK 9 that `java` starts."));
  }
}

}  // namespace gcmeter::app
