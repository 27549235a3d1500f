// The programs that start a JVM for their users, and so take its options in a form of their own.
#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "runtimes/hotspot/hotspot.hpp"

namespace gcmeter::runtimes::hotspot {
namespace {

using Words = std::span<const std::string>;

struct Launcher {
  std::string_view main_class;  ///< The end of its name.
  bool runs_jobs;
  std::string_view where;
  std::string (*line)(Words options);
};

std::string appended_to(std::string_view variable, Words options) {
  return fmt::format(R"(export {0}="${0} {1}")", variable, fmt::join(options, " "));
}

std::string for_javac(Words options) {
  return fmt::format("-J{}", fmt::join(options, " -J"));
}

/// Spark refuses -Xmx among the other options.
std::string for_spark(std::string_view memory, std::string_view others, Words options) {
  std::vector<std::string> parts;
  std::vector<std::string_view> rest;
  for (const std::string_view option : options) {
    if (option.starts_with("-Xmx")) {
      parts.push_back(fmt::format("{} {}", memory, option.substr(4)));
    } else {
      rest.push_back(option);
    }
  }
  if (!rest.empty()) parts.push_back(fmt::format("{}'{}'", others, fmt::join(rest, " ")));
  return fmt::format("{}", fmt::join(parts, " "));
}

constexpr std::string_view to_spark =
    "to the options of spark-submit. If it has Java options already, put these after them, within the same quotes";

constexpr auto launchers = std::to_array<Launcher>({
    {"javac", true, "to the arguments of javac", for_javac},
    {"com.sun.tools.javac.Main", true, "to the arguments of javac", for_javac},
    {"spark.deploy.SparkSubmit", true, to_spark,
     [](Words options) { return for_spark("--driver-memory", "--driver-java-options ", options); }},
    {"ExecutorBackend", true, to_spark,
     [](Words options) { return for_spark("--executor-memory", "--conf spark.executor.extraJavaOptions=", options); }},
    {"plexus.classworlds.launcher.Launcher", true, "to the shell that runs mvn",
     [](Words options) { return appended_to("MAVEN_OPTS", options); }},
    {"gradle.launcher.daemon.bootstrap.GradleDaemon", true,
     "to gradle.properties. If that has such a line already, put the options at its end",
     [](Words options) { return fmt::format("org.gradle.jvmargs={}", fmt::join(options, " ")); }},
    {"catalina.startup.Bootstrap", false, "to the end of Tomcat's bin/setenv.sh",
     [](Words options) { return appended_to("CATALINA_OPTS", options); }},
});

const Launcher* launcher_of(const model::Run& run) {
  const std::string name = run.subject.name.value_or("");
  const auto* const found =
      std::ranges::find_if(launchers, [&name](const Launcher& each) { return name.ends_with(each.main_class); });
  return found == launchers.end() ? nullptr : found;
}

}  // namespace

bool HotSpot::is_job(const model::Run& run) const {
  const Launcher* launcher = launcher_of(run);
  return launcher != nullptr && launcher->runs_jobs;
}

std::optional<model::LauncherLine> HotSpot::for_launcher(const model::Run& run, Words options) const {
  const Launcher* launcher = launcher_of(run);
  if (launcher == nullptr || options.empty()) return std::nullopt;
  return model::LauncherLine{std::string{launcher->where}, launcher->line(options)};
}

}  // namespace gcmeter::runtimes::hotspot
