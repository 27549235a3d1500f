#pragma once

#include <chrono>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "app/files/read_files.hpp"
#include "app/fleet/discovery.hpp"
#include "app/watch/measure_process.hpp"
#include "model/gate.hpp"
#include "model/group_rule.hpp"
#include "model/query.hpp"
#include "model/sizing.hpp"
#include "model/tuning.hpp"

namespace gcmeter::cli {

enum ExitStatus : unsigned char { done = 0, gate_failed = 1, unusable = 2, inconclusive = 3 };

/// Each command offers some of them.
struct OutputOptions {
  std::optional<std::string> json{};
  std::optional<std::string> markdown{};
  std::optional<std::string> html{};
  std::optional<std::string> trace{};
  std::optional<std::string> csv{};
  bool all = false;
  bool with_arguments = false;

  /// Whether one of the files takes the place of the text.
  bool use_standard_output() const {
    return json == "-" || markdown == "-" || html == "-" || trace == "-" || csv == "-";
  }
};

struct RunOptions {
  OutputOptions outputs{};
  std::vector<model::GroupRule> groups{};
  bool boehm = false;
  bool python = false;
  bool no_log = false;
  bool log_children = false;
  std::vector<std::string> command{};
};

struct StatOptions {
  int pid = 0;
  OutputOptions outputs{};
  std::vector<model::GroupRule> groups{};
  app::Windows windows{};
};

struct MemoryOptions {
  int pid = 0;
  OutputOptions outputs{};
  app::Windows windows{.splits_memory = true};
};

struct ReportOptions {
  std::vector<std::string> files{};
  OutputOptions outputs{};
  model::Query query{};
  model::RequestFiles requests{};
};

struct ExplainOptions {
  std::vector<std::string> files{};
  std::size_t rank = 1;
  model::Query query{};
};

struct CountersOptions {
  std::string pid_or_file{};
  std::string glob = "*";
};

struct TopOptions {
  app::DiscoveryOptions discovery{.reads_memory = true};
  std::chrono::nanoseconds interval = std::chrono::seconds{1};
};

struct RecordOptions {
  app::DiscoveryOptions discovery{.reads_memory = true, .diagnoses = false};
};

struct ServeOptions {
  app::DiscoveryOptions discovery{};
  std::string listen = "127.0.0.1:9746";
};

struct CompareOptions {
  std::vector<std::string> commands{};
  std::vector<std::string> names{};
  model::Parameters lists{};  ///< Each value is a list, as typed.
  std::int64_t runs = 10;
  std::int64_t warmup = 1;
  std::optional<std::chrono::nanoseconds> timeout{};
  std::optional<std::string> save{};
  OutputOptions outputs{};
  bool log_children = false;
  std::optional<model::LoadPlan> load{};
};

struct TuneOptions {
  std::vector<std::string> command{};
  std::vector<std::string> goals{};  ///< As typed. They are parsed last, since one may name a figure of --measure.
  std::optional<WallTime> budget{};
  model::TuneRequest request{};
  OutputOptions outputs{};
};

struct SizeOptions {
  std::vector<std::string> files{};
  model::SizeRequest request{};
  model::Query query{};
  OutputOptions outputs{};
};

struct DiffOptions {
  std::vector<std::string> before{};
  std::vector<std::string> after{};
  app::DiffRequest request{};
  std::optional<model::Window::Edge> split{};
  model::Query query{};
  OutputOptions outputs{};
};

struct CheckOptions {
  std::vector<std::string> candidate{};
  std::vector<std::string> baseline{};
  model::GateRules rules{};
  model::Query query{};
  OutputOptions outputs{};
};

/// Help, the version or a usage error has been printed.
struct Finished {
  int status = done;
};

using Invocation = std::variant<Finished, RunOptions, StatOptions, MemoryOptions, ReportOptions, ExplainOptions,
                                CountersOptions, TopOptions, ServeOptions, RecordOptions, CompareOptions, TuneOptions,
                                SizeOptions, DiffOptions, CheckOptions>;

Invocation parse_arguments(int argc, const char* const* argv);

}  // namespace gcmeter::cli
