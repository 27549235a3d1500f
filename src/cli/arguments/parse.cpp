// The only file that includes CLI11, which is slow to compile.
#include "core/parse.hpp"

#include <CLI/CLI.hpp>

#include <deque>

#include "app/launch/launch.hpp"
#include "cli/commands.hpp"
#include "cli/manual.hpp"
#include "cli/options.hpp"
#include "cli/times.hpp"
#include "cli/values.hpp"

namespace gcmeter::cli {
namespace {

constexpr std::int64_t most_runs = 10'000;

template <class T>
T or_throw(const std::string& option, Result<T> parsed) {
  if (!parsed) throw CLI::ValidationError{option, parsed.error()};
  return std::move(*parsed);
}

/// An option with one value, which `on_value` gets as it was typed.
CLI::Option* add_text(CLI::App& command, const std::string& option, const std::string& type,
                      const std::function<void(const std::string&)>& on_value, const std::string& help) {
  return command.add_option_function<std::string>(option, on_value, help)->type_name(type);
}

/// An option whose value `parse` turns into a `Result`, to be kept in `target`.
template <class Target, class Parse>
CLI::Option* add_value(CLI::App& command, const std::string& option, const std::string& type, Target& target,
                       Parse parse, const std::string& help) {
  const auto keep = [=, &target](const std::string& text) {
    target = static_cast<Target>(or_throw(option, parse(text)));
  };
  return add_text(command, option, type, keep, help);
}

/// The same for one that may be repeated. Taking each value as it is parsed keeps the user's order across options.
template <class Target, class Parse>
void add_values(CLI::App& command, const std::string& option, const std::string& type, std::vector<Target>& list,
                Parse parse, const std::string& help) {
  const auto keep = [=, &list](const std::string& text) { list.push_back(or_throw(option, parse(text))); };
  add_text(command, option, type, keep, help)->trigger_on_parse();
}

Result<std::chrono::nanoseconds> parse_period(std::string_view text) {
  const auto time = parse_duration(text);
  return time && *time < std::chrono::milliseconds{10} ? failure("must be at least 10ms") : time;
}

auto whole_number(std::int64_t least, std::int64_t most = INT64_MAX) {
  return [=](std::string_view text) -> Result<std::int64_t> {
    const auto number = core::to_integer(text);
    if (!number || *number < least) return failure("\"{}\" is not a whole number from {} on", text, least);
    if (*number > most) return failure("the limit is {}", most);
    return *number;
  };
}

void add_outputs(CLI::App& command, OutputOptions& outputs, const std::string& json_help) {
  command.add_option("--json", outputs.json, json_help)->type_name("FILE");
  command.add_option("--html", outputs.html, "Write a report that opens in a browser")->type_name("FILE");
  command.add_option("--trace", outputs.trace, "Write a trace for Perfetto")->type_name("FILE");
  command.add_option("--csv", outputs.csv, "Write a row for each pause and concurrent cycle")->type_name("FILE");
  command.add_flag("--all", outputs.all, "Leave nothing out of the text");
  command.add_flag("--with-arguments", outputs.with_arguments, "Keep the whole command line in the profile");
}

void add_groups(CLI::App& command, std::vector<model::GroupRule>& rules) {
  const auto parser = [&rules](bool gc) {
    return [&rules, gc](std::string_view text) { return parse_group(text, gc, rules); };
  };
  add_values(command, "--group", "NAME=GLOB", rules, parser(false), "Show threads so named as a group (repeatable)");
  add_values(command, "--gc-group", "NAME=GLOB", rules, parser(true), "The same, and count the group as GC");
}

model::Window::Edge edge_in(const std::string& option, const std::string& text) {
  const model::Window::Edge edge = or_throw(option, parse_edge(text));
  if (parse_moment(text).value_or(model::Focus{}).zone_is_assumed)
    complain(fmt::format("{} is taken as {}", option, in_local_zone(edge.ns)));
  return edge;
}

/// `window` is called only if one of the options is given.
void add_window(CLI::App& command, const std::function<model::Window&()>& window) {
  const auto add_edge = [&](const std::string& option, std::optional<model::Window::Edge> model::Window::* edge,
                            const std::string& help) {
    const auto on_value = [=](const std::string& text) { window().*edge = edge_in(option, text); };
    add_text(command, option, "TIME", on_value, help);
  };
  add_edge("--from", &model::Window::from, "From the start (90s), 03:12, 2h ago or a date");
  add_edge("--to", &model::Window::to, "The same, for the end of the window");
}

Result<std::string> as_typed(const std::string& text) {
  return text;
}

void add_names(CLI::App& command, std::vector<std::string>& names) {
  add_values(command, "--name", "GLOB", names, as_typed, "Only this main class, jar or program (repeatable)");
}

void add_stream_fields(CLI::App& command, model::Query& query) {
  add_values(command, "--stream-field", "FIELD", query.stream_fields, as_typed,
             "An export's field for the JVM (repeatable)");
}

void add_requests(CLI::App& command, model::RequestFiles& files, const std::string& help) {
  // Several files may follow it, as from a wildcard.
  CLI::Option* paths = command.add_option("--requests", files.paths, help)->option_text("FILE...");
  add_value(command, "--request-start", "FIELD[:UNIT]", files.start, parse_request_field, "When each began")
      ->needs(paths);
  add_value(command, "--request-end", "FIELD[:UNIT]", files.end, parse_request_field, "Or when it ended")
      ->needs(paths)
      ->excludes("--request-start");
  add_value(command, "--request-duration", "FIELD:UNIT", files.duration, parse_request_field,
            "How long it took, in s, ms, us or ns")
      ->needs(paths);
  add_value(command, "--request-shift", "TIME", files.shift, parse_shift, "Add this to their times, such as -2h")
      ->needs(paths);
}

void add_load(CLI::App& command, std::optional<model::LoadPlan>& load) {
  const auto plan = [&load]() -> model::LoadPlan& { return load ? *load : load.emplace(); };
  const auto on_command = [plan](const std::string& text) { plan().command = text; };
  CLI::Option* option = add_text(command, "--load", "COMMAND", on_command, "Measure a server under this load");
  const auto on_measure = [plan](const std::string& text) {
    plan().measures.push_back(or_throw("--measure", parse_measure(text)));
  };
  add_text(command, "--measure", "NAME=REGEX", on_measure, "A figure that the load prints (repeatable)")
      ->trigger_on_parse()
      ->needs(option);
  const auto on_warm_up = [plan](const std::string& text) {
    plan().warm_up = WallTime{or_throw("--load-warm-up", parse_duration(text))};
  };
  add_text(command, "--load-warm-up", "TIME", on_warm_up, "Load it so long first; one load unless given")
      ->needs(option);
}

int pid_in(const std::string& text) {
  const int pid = core::to_integer<int>(text).value_or(0);
  if (pid <= 0) throw CLI::ValidationError{fmt::format("\"{}\" is not a process id", text)};
  return pid;
}

CLI::App* define_run(CLI::App& program, RunOptions& options) {
  CLI::App* command = program.add_subcommand("run", "Run a command, and report what GC cost its JVMs");
  add_outputs(*command, options.outputs, "Also write the profile to FILE");
  add_groups(*command, options.groups);
  CLI::Option* no_log = command->add_flag("--no-log", options.no_log, "Add no private GC log when COMMAND is java");
  command->add_flag("--log-children", options.log_children, "Add one to JVMs behind a launcher too")->excludes(no_log);
  command->add_flag("--boehm", options.boehm, "Measure programs that use the Boehm collector");
  command->add_flag("--python", options.python, "Measure Python programs");
  command->add_option("COMMAND", options.command, "The program and its arguments, after --")->type_name("");
  command->footer(R"(Examples:
  gcmeter run -- java -Xmx1g -jar app.jar
  gcmeter run --json build.json -- mvn package
  gcmeter run --python -- python3 app.py
  gcmeter run --boehm -- guile-3.0 job.scm
  gcmeter run --gc-group 'compaction=rocksdb:*' -- db_bench

The report goes to standard error. The exit status is the command's: 128+N after
signal N, 126 or 127 if it cannot start, and 125 if gcmeter itself fails.)");
  return command;
}

CLI::App* define_stat(CLI::App& program, StatOptions& options) {
  CLI::App* command = program.add_subcommand("stat", "Report what GC costs a running JVM");
  const auto on_pid = [&options](const std::string& text) { options.pid = pid_in(text); };
  add_text(*command, "PID", "", on_pid, "The process, as this host numbers it")->required();
  add_value(*command, "--duration", "TIME", options.windows.duration, parse_period,
            "Measure the next TIME, not its life so far");
  add_value(*command, "--interval", "TIME", options.windows.interval, parse_period, "Print a line for each TIME");
  const auto on_log = [&options](const CLI::results_t& values) {
    options.windows.log = values.empty() ? "" : values.front();
    return true;
  };
  command->add_option("--log", on_log, "Add phases from the JVM's own GC log")
      ->expected(0, 1)
      ->type_name("FILE")
      ->excludes("--interval");
  add_outputs(*command, options.outputs, "Write the profile to FILE, or - for stdout");
  command->get_option("--interval")->excludes("--html")->excludes("--trace")->excludes("--csv");
  add_groups(*command, options.groups);
  command->footer(R"(Examples:
  gcmeter stat 4711
  gcmeter stat 4711 --duration 30s --json profile.json
  gcmeter stat 4711 --interval 1s
  gcmeter stat 4711 --log
  gcmeter stat 4711 --group 'web=http-nio-*'

It only reads: the JVM needs no flag, agent, attach or restart.)");
  return command;
}

CLI::App* define_memory(CLI::App& program, MemoryOptions& options) {
  CLI::App* command = program.add_subcommand("memory", "Say where the memory of a running JVM is");
  const auto on_pid = [&options](const std::string& text) { options.pid = pid_in(text); };
  add_text(*command, "PID", "", on_pid, "The process, as this host numbers it")->required();
  add_value(*command, "--duration", "TIME", options.windows.duration, parse_period,
            "Also say what grows in the next TIME");
  command->add_option("--json", options.outputs.json, "Write the profile to FILE, or - for stdout")->type_name("FILE");
  command->add_option("--html", options.outputs.html, "Write a report that opens in a browser")->type_name("FILE");
  command->footer(R"(Examples:
  gcmeter memory 4711
  gcmeter memory 4711 --duration 10m --html memory.html

It only reads: the JVM needs no flag, agent, attach or restart.)");
  return command;
}

CLI::App* define_report(CLI::App& program, ReportOptions& options) {
  CLI::App* command = program.add_subcommand("report", "Report pauses and phases from logs and recordings");
  command->add_option("FILE", options.files, "Any number, or - for standard input")->type_name("")->required();
  add_window(*command, [&options]() -> model::Window& { return options.query.window; });
  add_names(*command, options.query.names);
  add_stream_fields(*command, options.query);
  add_values(*command, "--goal", "METRIC=VALUE", options.query.goals, parse_budget,
             "Judge by your own limit (repeatable)");
  add_requests(*command, options.requests, "Say what GC added to these requests");
  add_outputs(*command, options.outputs, "Write the profile to FILE, or - for stdout");
  command->footer(R"(Examples:
  gcmeter report gc.log*
  gcmeter report recording.jfr --all
  gcmeter report gc.log java_pid4711.hprof
  gcmeter report gc.log --goal pause_max=50ms
  gcmeter report gc.log --requests jmeter.csv
  gcmeter report gc.log --requests access.log \
    --request-start date --request-duration last:us
  gcmeter report logs.tar.gz --from 2026-01-31T12:00:00Z
  gcmeter report /var/lib/gcmeter --from '2h ago' --name 'kafka.*'
  kubectl logs my-pod | gcmeter report -

It reads the GC logs of HotSpot and OpenJ9, JFR 2, hsperfdata, heap dumps, class
histograms and profiles.)");
  return command;
}

CLI::App* define_explain(CLI::App& program, ExplainOptions& options) {
  CLI::App* command = program.add_subcommand("explain", "Say why a stop was long");
  command->add_option("FILE", options.files, "Logs, recordings or a profile")->type_name("")->required();
  add_value(*command, "--gc", "N", options.query.gc_id, whole_number(0), "The whole cycle GC(N)");
  add_value(*command, "--stop", "N", options.rank, whole_number(1), "The Nth longest stop, not the longest");
  const auto moment = [](std::string_view text) { return parse_moment(text); };
  add_value(*command, "--at", "TIME", options.query.focus, moment, "The stop at 90.5s, 03:12 or a date");
  add_window(*command,
             [&focus = options.query.focus]() -> model::Window& { return focus ? focus->span : focus.emplace().span; });
  add_names(*command, options.query.names);
  add_stream_fields(*command, options.query);
  command->get_option("--at")->excludes("--from", "--to");
  command->get_option("--gc")->excludes("--stop", "--at", "--from", "--to");
  command->footer(R"(Examples:
  gcmeter explain gc.log
  gcmeter explain gc.log --gc 42
  gcmeter explain gc.log --at 03:12
  gcmeter explain /var/lib/gcmeter --at 'yesterday 3:12pm'
  gcmeter explain gc.log --from 10m --to 11m
  gcmeter explain profile.json --stop 2)");
  return command;
}

CLI::App* define_counters(CLI::App& program, CountersOptions& options) {
  CLI::App* command = program.add_subcommand("counters", "Print a JVM's hsperfdata counters");
  command->add_option("SOURCE", options.pid_or_file, "A pid, a file, or - for standard input")
      ->type_name("")
      ->required();
  command->add_option("GLOB", options.glob, "Only the counters so named")->type_name("");
  command->footer(R"(Examples:
  gcmeter counters 4711
  gcmeter counters 4711 'sun.gc.collector.*'
  gcmeter counters saved.hsperfdata

Times are in ticks, of which sun.os.hrt.frequency make a second.)");
  return command;
}

CLI::App* define_top(CLI::App& program, TopOptions& options) {
  CLI::App* command = program.add_subcommand("top", "Watch every JVM on this host");
  add_value(*command, "--interval", "TIME", options.interval, parse_period, "Between refreshes; 1s unless given");
  add_names(*command, options.discovery.names);
  command->footer(R"(Examples:
  gcmeter top
  sudo gcmeter top --name 'org.apache.*'
  gcmeter top --interval 10s | cat

The key ? explains the columns and keys. Without a terminal it prints one table.)");
  return command;
}

/// The limits need the option `folder`, unless that is null.
void add_recording(CLI::App& command, app::DiscoveryOptions& options, CLI::Option* folder) {
  add_value(command, "--keep", "TIME", options.keep, parse_period, "Remove older files; 7d unless given");
  const auto size = [](std::string_view text) {
    const auto bytes = parse_size(text);
    return bytes && *bytes < 1 << 20 ? failure("must be at least 1m") : bytes;
  };
  add_value(command, "--max-size", "SIZE", options.max_bytes, size, "Of all files together; 1g unless given");
  add_names(command, options.names);
  if (!folder) return;
  command.get_option("--keep")->needs(folder);
  command.get_option("--max-size")->needs(folder);
}

CLI::App* define_record(CLI::App& program, RecordOptions& options) {
  CLI::App* command = program.add_subcommand("record", "Keep the stops of every JVM on this host");
  command->add_option("DIR", options.discovery.folder, "The folder for its files")->type_name("")->required();
  const auto on_pids = [&options](const std::vector<std::string>& texts) {
    std::ranges::transform(texts, std::back_inserter(options.discovery.pids), pid_in);
  };
  command->add_option_function<std::vector<std::string>>("PID", on_pids, "Only these, until they end")->type_name("");
  add_recording(*command, options.discovery, nullptr);
  command->footer(R"(Examples:
  gcmeter record /var/lib/gcmeter --keep 7d --max-size 1g
  gcmeter record stops 4711

It runs until it is stopped. report, explain and diff read the folder.)");
  return command;
}

CLI::App* define_serve(CLI::App& program, ServeOptions& options) {
  CLI::App* command = program.add_subcommand("serve", "Export every JVM on this host to Prometheus");
  command->add_option("--listen", options.listen, "127.0.0.1:9746 unless given")->type_name("HOST:PORT");
  command->add_flag("--read-memory", options.discovery.reads_memory, "Also read flags and counters from JVMs' memory");
  add_recording(
      *command, options.discovery,
      command->add_option("--record", options.discovery.folder, "Do the job of record too")->type_name("DIR"));
  command->footer(R"(Examples:
  gcmeter serve
  gcmeter serve --listen :9746 --name 'kafka.*'
  gcmeter serve --record /var/lib/gcmeter --read-memory

It serves /metrics and /healthz. With no HOST it listens on every interface.)");
  return command;
}

void add_documents(CLI::App& command, OutputOptions& files, bool has_page = true) {
  command.add_option("--json", files.json, "Write the result to FILE, or - for stdout")->type_name("FILE");
  command.add_option("--markdown", files.markdown, "The same, for a pull request")->type_name("FILE");
  if (has_page) command.add_option("--html", files.html, "The same, with plots")->type_name("FILE");
}

CLI::App* define_compare(CLI::App& program, CompareOptions& options) {
  CLI::App* command = program.add_subcommand("compare", "Compare collectors or heap sizes, with error bars");
  command->add_option("COMMAND", options.commands, "Each in quotes, with {NAME} for a parameter")
      ->type_name("")
      ->required();
  command->add_option("-L,--parameter-list", options.lists, "Try each value as {NAME} (repeatable)")
      ->option_text("NAME A,B,C")
      ->allow_extra_args(false);
  add_value(*command, "-r,--runs", "N", options.runs, whole_number(1, most_runs), "Of each; 10 unless given");
  add_value(*command, "-w,--warmup", "N", options.warmup, whole_number(0, most_runs),
            "Runs that do not count; 1 unless given");
  command->add_option("-n,--command-name", options.names, "What to call each COMMAND (repeatable)")
      ->option_text("NAME")
      ->allow_extra_args(false);
  add_value(*command, "--timeout", "TIME", options.timeout, parse_period, "A longer run fails");
  add_load(*command, options.load);
  command->add_flag("--log-children", options.log_children, "Add a GC log to JVMs behind a launcher too");
  command->add_option("--save", options.save, "Write each run's profile as it ends")->type_name("DIR");
  add_documents(*command, options.outputs);
  command->add_flag("--with-arguments", options.outputs.with_arguments,
                    "Keep command lines and last output in those files");
  command->footer(R"(Examples:
  gcmeter compare -L gc Serial,G1,Z -L heap 256m,1g \
    'java -XX:+Use{gc}GC -Xmx{heap} -jar app.jar'
  gcmeter compare --save runs 'java -jar old.jar' 'java -jar new.jar'

Without --load, every run must do the same fixed amount of work. Ctrl-C prints
what is known.)");
  return command;
}

CLI::App* define_tune(CLI::App& program, TuneOptions& options) {
  CLI::App* command = program.add_subcommand("tune", "Find the heap and collector by experiment");
  model::TuneRequest& request = options.request;
  add_values(*command, "--goal", "METRIC=VALUE", options.goals, as_typed, "A limit for every run (repeatable)");
  add_value(*command, "--minimize", "WHAT", request.aim, parse_aim, "memory, cpu or wall; otherwise the knee");
  add_value(*command, "--max-heap", "SIZE", request.max_heap, parse_size, "Try no larger heap");
  add_value(*command, "--budget", "TIME", options.budget, parse_duration, "Stop by then; 10m, or 1h with --load");
  add_load(*command, request.load);
  add_documents(*command, options.outputs);
  command->add_option("COMMAND", options.command, "The program and its arguments, after --")->type_name("");
  command->footer(R"(Examples:
  gcmeter tune -- java -jar app.jar
  gcmeter tune --goal pause_max=50ms --minimize memory -- java -jar app.jar
  gcmeter tune -- JAVA_OPTS={options} ./start.sh
  gcmeter tune --load 'wrk -d20s --latency http://127.0.0.1:8080/' \
    --goal 'p99<=50ms' --minimize memory -- java -jar server.jar

The command runs many times, and without --load must do the same work each time.
METRIC is as for check, or throughput, p50, p90, p99 or latency_max. The exit
status is 1 if nothing meets the goals.)");
  return command;
}

Result<std::vector<std::int64_t>> parse_heaps(std::string_view text) {
  std::vector<std::int64_t> heaps;
  for (auto word = core::take_word(text, ", "); !word.empty(); word = core::take_word(text, ", ")) {
    const auto heap = parse_size(word);
    if (!heap) return tl::unexpected{heap.error()};
    if (*heap < 1 << 20 || *heap > std::int64_t{1} << 44) return failure("a heap has from 1m to 16384g");
    heaps.push_back(*heap);
  }
  if (heaps.empty()) return failure("give sizes, such as 512m,1g");
  return heaps;
}

CLI::App* define_size(CLI::App& program, SizeOptions& options) {
  CLI::App* command = program.add_subcommand("size", "Predict the right heap and container from one run");
  command->add_option("FILE", options.files, "Logs, recordings, profiles or folders")->type_name("")->required();
  add_value(*command, "--heap", "SIZE,...", options.request.heaps, parse_heaps, "The heaps to predict for");
  add_values(*command, "--goal", "METRIC=VALUE", options.request.goals, parse_budget, "A limit to keep (repeatable)");
  command->add_flag("--job", options.request.is_job, "Each run is a whole job, and may grow to its end");
  add_window(*command, [&options]() -> model::Window& { return options.query.window; });
  add_names(*command, options.query.names);
  add_stream_fields(*command, options.query);
  add_documents(*command, options.outputs);
  command->footer(R"(Examples:
  gcmeter size gc.log
  gcmeter size gc.log --goal stopped_share=2% --heap 512m,1g,2g
  gcmeter size /var/lib/gcmeter --from '7d ago'

METRIC is stopped_share, stopped, pause_total, pause_max, pause_p99, stop_max,
full_collections, gc_share or gc_cpu. Without a goal it advises the heap past
which more buys little.)");
  return command;
}

CLI::App* define_diff(CLI::App& program, DiffOptions& options) {
  CLI::App* command = program.add_subcommand("diff", "Show what a change did, from logs before and after");
  command->add_option("--before", options.before, "Logs, recordings, profiles or folders")
      ->option_text("FILE...")
      ->required();
  command->add_option("--after", options.after, "The same")->option_text("FILE...")->required();
  const auto time_or_zero = [](std::string_view text) { return parse_duration(text == "0" ? "0s" : text); };
  add_value(*command, "--warm-up", "TIME", options.request.warm_up, time_or_zero, "Leave out so much of each run");
  command->add_flag("--job", options.request.is_job, "Each run is one whole job")->excludes("--warm-up");
  add_requests(*command, options.request.requests, "The requests of both sides, with dates");
  const auto on_split = [&options](const std::string& text) { options.split = edge_in("--split", text); };
  add_text(*command, "--split", "TIME", on_split, "The first side ends then, and the second begins");
  add_window(*command, [&options]() -> model::Window& { return options.query.window; });
  add_names(*command, options.query.names);
  add_stream_fields(*command, options.query);
  add_documents(*command, options.outputs);
  command->footer(R"(Examples:
  gcmeter diff --before monday/ --after tuesday/
  gcmeter diff --before old.log --after new.jfr --html diff.html
  gcmeter diff --before stops/ --after stops/ --split 14:00 --name app.jar

The two sides may differ in length and in load.)");
  return command;
}

CLI::App* define_check(CLI::App& program, CheckOptions& options) {
  CLI::App* command = program.add_subcommand("check", "Fail a build when GC got worse");
  CLI::Option* candidate = command->add_option("--candidate", options.candidate, "Profiles or logs; each is one run");
  candidate->option_text("FILE...")->required();
  command->add_option("--baseline", options.baseline, "Those to compare them with")->option_text("FILE...");
  model::GateRules& rules = options.rules;
  add_values(*command, "--metric", "METRIC", rules.metrics, parse_increase,
             "What to compare, as cpu or cpu=5% (repeatable)");
  add_value(*command, "--max-increase", "PERCENT", rules.max_increase, parse_percentage, "The limit, such as 20%");
  add_values(*command, "--max", "METRIC=VALUE", rules.budgets, parse_budget,
             "A budget for every candidate (repeatable)");
  command->add_option("--forbid", rules.forbidden, "Fail on this finding (repeatable)")
      ->option_text("CODE")
      ->allow_extra_args(false);
  add_window(*command, [&options]() -> model::Window& { return options.query.window; });
  add_stream_fields(*command, options.query);
  add_documents(*command, options.outputs, false);
  command->footer(R"(Examples:
  gcmeter check --candidate run.json --max pause_max=200ms --max gc_share=10%
  gcmeter check --baseline main/*.json --candidate branch/*.json \
    --metric gc_cpu --max-increase 20%

METRIC is wall, cpu, gc_cpu, gc_share, pause_total, pause_max, pause_p99,
stop_max, stopped, stopped_share, stalled, stall_max, peak_rss, allocated,
allocation_rate, live_set or full_collections. The exit status is 0 for a pass,
1 for a failure, 2 for an error and 3 when the runs do not decide.)");
  return command;
}

Finished misuse(std::string_view command, std::string_view message) {
  const int status = command == "run" ? int{app::own_failure} : int{unusable};
  complain(message);
  complain(fmt::format("see 'gcmeter {}{}--help'", command, command.empty() ? "" : " "));
  return {status};
}

// The rules between the options of a command.
template <class Options>
Invocation validated(Options options) {
  return options;
}

Invocation validated(RunOptions options) {
  if (options.command.empty()) return misuse("run", "give a command after --");
  if (options.outputs.use_standard_output())
    return misuse("run", "--json, --html, --csv and --trace need a file: standard output is the command's");
  return options;
}

Invocation validated(TuneOptions options) {
  if (options.command.empty()) return misuse("tune", "give a command after --");
  for (const std::string& goal : options.goals) {
    if (const auto added = add_goal(goal, options.request); !added) return misuse("tune", "--goal: " + added.error());
  }
  if (options.request.load) options.request.budget = WallTime{std::chrono::hours{1}};
  options.request.budget = options.budget.value_or(options.request.budget);
  return options;
}

Invocation validated(StatOptions options) {
  if ((options.outputs.trace || options.outputs.csv) && !options.windows.duration && !options.windows.log)
    return misuse("stat", fmt::format("--{} needs --duration or --log", options.outputs.trace ? "trace" : "csv"));
  return options;
}

Invocation validated(CompareOptions options) {
  if (options.names.size() > options.commands.size()) return misuse("compare", "there are more names than commands");
  if (std::ranges::any_of(options.commands, [](const std::string& text) { return text.starts_with('-'); }))
    return misuse("compare", "put each whole command in quotes");
  for (const model::Measure& measure : options.load.value_or(model::LoadPlan{}).measures) {
    if (model::metric_index(measure.name) == model::metrics.size() && measure.name != "failed")
      return misuse("compare",
                    "--measure: to be ranked, a figure must be called throughput, p50, p90, p99 or latency_max");
  }
  return options;
}

Invocation validated(CheckOptions options) {
  const model::GateRules& rules = options.rules;
  const bool has_limits = !rules.metrics.empty() &&
                          (rules.max_increase ||
                           std::ranges::all_of(rules.metrics, [](const auto& each) { return each.most.has_value(); }));
  const bool compares = !options.baseline.empty() || !rules.metrics.empty() || rules.max_increase;
  if (compares && (options.baseline.empty() || !has_limits))
    return misuse("check", "--baseline, --metric and --max-increase go together. There is no default limit");
  if (!compares && rules.budgets.empty() && rules.forbidden.empty())
    return misuse("check", "give --max or --forbid, or --baseline with --metric and --max-increase");
  return options;
}

/// The commands, and the options that parsing fills.
struct Program {
  Program() {
    app.set_version_flag("--version", "gcmeter " GCMETER_VERSION, "Print the version and exit");
    app.require_subcommand(0, 1);
    add(define_run);
    add(define_stat);
    add(define_memory);
    add(define_report);
    add(define_explain);
    add(define_top);
    add(define_serve);
    add(define_record);
    add(define_compare);
    add(define_size);
    add(define_tune);
    add(define_diff);
    add(define_check);
    add(define_counters);
    app.footer(R"(Examples:
  gcmeter run -- java -jar app.jar
  gcmeter stat 4711 --interval 1s
  gcmeter report gc.log

'gcmeter SUBCOMMAND --help' has the options of each.)");
  }

  template <class Options>
  void add(CLI::App* (*define)(CLI::App&, Options&)) {
    Invocation& filled = invocations.emplace_back(Options{});
    define(app, std::get<Options>(filled))->final_callback([this, &filled] { chosen = &filled; });
  }

  CLI::App app{"What garbage collection costs, and where the time goes", "gcmeter"};
  std::deque<Invocation> invocations;
  Invocation* chosen = nullptr;
};

CommandHelp help_of(const CLI::App& command) {
  CommandHelp help{command.get_name(), command.get_description(), command.get_footer()};
  for (const CLI::Option* option : command.get_options()) {
    OptionHelp& described = help.options.emplace_back(OptionHelp{.help = option->get_description()});
    for (const std::string& name : option->get_snames()) described.names.push_back('-' + name);
    for (const std::string& name : option->get_lnames()) described.names.push_back("--" + name);
    if (option->get_positional()) described.names.push_back(option->get_name(true));
    described.value = option->get_option_text().empty() ? option->get_type_name() : option->get_option_text();
  }
  return help;
}

}  // namespace

std::vector<CommandHelp> describe_commands() {
  const Program program;
  std::vector<CommandHelp> commands{help_of(program.app)};
  for (const CLI::App* command : program.app.get_subcommands({})) commands.push_back(help_of(*command));
  return commands;
}

Invocation parse_arguments(int argc, const char* const* argv) {
  Program program;
  const std::string_view subcommand = argc > 1 ? argv[1] : "";
  const auto tune = std::ranges::find_if(
      program.invocations, [](const Invocation& each) { return std::holds_alternative<TuneOptions>(each); });
  std::vector<std::string>& command = subcommand == "tune" ? std::get<TuneOptions>(*tune).command
                                                           : std::get<RunOptions>(program.invocations.front()).command;
  // CLI11 never sees what follows "--": it would take a word in brackets for a list.
  const std::span arguments{argv, static_cast<std::size_t>(argc)};
  const auto dashes = subcommand == "run" || subcommand == "tune" ? std::ranges::find(arguments, std::string_view{"--"})
                                                                  : arguments.end();
  try {
    program.app.parse(static_cast<int>(dashes - arguments.begin()), argv);
  } catch (const CLI::Success& help_or_version) {
    return Finished{program.app.exit(help_or_version)};
  } catch (const CLI::ParseError& error) {
    const auto chosen = program.app.get_subcommands();
    const std::string name = chosen.empty() ? "" : chosen.front()->get_name();
    const bool lacks_quotes =
        name == "compare" && error.get_exit_code() == static_cast<int>(CLI::ExitCodes::ExtrasError);
    if (command.empty())
      return misuse(name, error.what() + std::string{lacks_quotes ? ". If it is a command's, put that in quotes" : ""});
  }
  if (!command.empty()) return misuse(subcommand, "put -- before the command");
  if (!program.chosen) return misuse("", "give a subcommand, such as run, stat, report or top");
  if (dashes != arguments.end()) command.assign(dashes + 1, arguments.end());
  return std::visit([](auto& options) { return validated(std::move(options)); }, *program.chosen);
}

}  // namespace gcmeter::cli
