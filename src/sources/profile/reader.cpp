#include "sources/profile/reader.hpp"

#include <nlohmann/json.hpp>

#include <algorithm>

#include "core/date.hpp"
#include "core/parse.hpp"
#include "model/result.hpp"
#include "model/vocabulary.hpp"

namespace gcmeter::sources::profile {
namespace {

using Json = nlohmann::json;
using Date = std::chrono::system_clock::time_point;

constexpr int deepest = 16;
constexpr std::size_t most_steps = 1000;

/// Reads the properties of an object into members. Only an optional or a list may be missing or null.
class Fields {
 public:
  explicit Fields(const Json& object) : object_{object} {
    if (!object.is_object()) throw InputError{"an object is expected"};
  }

  template <class T>
  const Fields& operator()(const char* key, T& member) const;

 private:
  const Json& object_;
};

/// Sums over many files cannot overflow below this.
std::int64_t amount(const Json& json, double largest = 0x1p49) {
  if (!json.is_number() || json.get<double>() < 0 || json.get<double>() > largest)
    throw InputError{"it is not a number in range"};
  return json.get<std::int64_t>();
}

void load(const Json& json, std::int64_t& value) {
  value = amount(json);
}
void load(const Json& json, int& value) {
  value = static_cast<int>(amount(json, 0x1p30));
}
void load(const Json& json, bool& value) {
  value = json.get<bool>();
}
void load(const Json& json, double& value) {
  value = std::clamp(json.get<double>(), 0.0, 1e9);
}
void load(const Json& json, std::string& value) {
  value = json.get<std::string>();
}

void load(const Json& json, Date& value) {
  const auto ns = core::parse_date(json.get<std::string>());
  if (!ns) throw InputError{"it is not a date"};
  value = Date{std::chrono::nanoseconds{*ns}};
}

template <class Tag>
void load(const Json& json, Duration<Tag>& value) {
  value = Duration<Tag>::from_ns(amount(json, 0x1p62));
}

template <class Enum>
  requires std::is_enum_v<Enum>
void load(const Json& json, Enum& value) {
  const auto words = model::words_for(value);
  const auto* const found = std::ranges::find(words, json.get<std::string>());
  if (found == words.end()) throw InputError{"its value is unknown"};
  value = static_cast<Enum>(found - words.begin());
}

void load(const Json& json, model::Subject& to) {
  Fields{json}("runtime", to.runtime)("version", to.version)("collector", to.collector)(
      "generational", to.generational)("pid", to.pid)("name", to.name)("options", to.options)("arguments",
                                                                                              to.arguments);
}
void load(const Json& json, model::Source& to) {
  Fields{json}("kind", to.kind)("file", to.file)("injected", to.injected);
}
void load(const Json& json, model::CpuGroup& to) {
  Fields{json}("name", to.name)("gc", to.gc)("cpu_ns", to.cpu)("run_queue_ns", to.run_queue)("threads", to.threads);
}
void load(const Json& json, model::Cpu& to) {
  Fields{json}("process_ns", to.process)("gc_ns", to.gc)("bound", to.bound)("groups", to.groups);
}
void load(const Json& json, model::Pauses& to) {
  Fields{json}("count", to.count)("total_ns", to.total)("max_ns", to.max)("p50_ns", to.p50)("p99_ns", to.p99)(
      "bound", to.bound)("totals_bound", to.totals_bound);
}
void load(const Json& json, model::Safepoints& to) {
  Fields{json}("count", to.count)("stopped_ns", to.stopped)("reach_ns", to.reach)("max_stopped_ns", to.max_stopped)(
      "max_reach_ns", to.max_reach)("bound", to.bound)("totals_bound", to.totals_bound);
}
void load(const Json& json, model::Stalls& to) {
  Fields{json}("count", to.count)("total_ns", to.total)("max_ns", to.max)("bound", to.bound);
}
void load(const Json& json, model::OutOfMemory& to) {
  Fields{json}("area", to.area)("evidence", to.evidence)("at_ns", to.at);
}
void load(const Json& json, model::Fingerprint::LastPause& to) {
  Fields{json}("uptime_ns", to.uptime)("duration_ns", to.duration)("number", to.number);
}
void load(const Json& json, model::Fingerprint& to) {
  Fields{json}("jvm_start_time", to.jvm_start)("uptime_at_start_ns", to.uptime_at_start)("last_pause", to.last_pause);
}
void load(const Json& json, model::SavedBy& to) {
  Fields{json}("start_time", to.start_time)("configuration", to.configuration);
}
void load(const Json& json, Utilisation& to) {
  Fields{json}("window_ns", to.window)("minimum", to.minimum);
  to.minimum = std::min(to.minimum, 1.0);
}
void load(const Json& json, model::Trigger& to) {
  Fields{json}("name", to.name)("count", to.count);
}
void load(const Json& json, model::Heap& to) {
  Fields{json}("collections", to.collections)("after_min_bytes", to.after_min)("after_mean_bytes", to.after_mean)(
      "after_max_bytes", to.after_max)("after_last_bytes", to.after_last)("capacity_bytes", to.capacity)(
      "allocated_bytes_per_second", to.allocation_rate)("promoted_bytes_per_second", to.promotion_rate);
}
void load(const Json& json, model::WorkerSpread& to) {
  Fields{json}("min_ns", to.min)("mean_ns", to.mean)("max_ns", to.max);
}
void load(const Json& json, model::Phase& to) {
  // Work items may be any count, such as of bytes.
  std::optional<WallTime> items;
  Fields{json}("path", to.path)("kind", to.kind)("count", to.count)("total_ns", to.total)("max_ns", to.max)(
      "p50_ns", to.p50)("p99_ns", to.p99)("gross_ns", to.gross)("other_ns", to.other)("worker_ns", to.workers)(
      "per_worker", to.spread)("items", items);
  if (items) to.items = items->ns();
  if (to.path.empty()) throw InputError{"a phase has no path"};
}
void load(const Json& json, model::WorkerShare& to) {
  Fields{json}("worker", to.worker)("duration_ns", to.duration);
}
void load(const Json& json, model::StepWorkers& to) {
  Fields{json}("count", to.count)("sum_ns", to.sum)("min_ns", to.min)("max_ns", to.max)("nested", to.nested)("each",
                                                                                                             to.each);
}
void load(const Json& json, model::Step& to) {
  Fields{json}("name", to.name)("depth", to.depth)("duration_ns", to.duration)("workers", to.workers)("usual_share",
                                                                                                      to.usual_share);
}
void load(const Json& json, model::PauseCpu& to) {
  Fields{json}("user_ns", to.user)("system_ns", to.system)("workers", to.workers);
}
void load(const Json& json, model::Scheduling& to) {
  Fields{json}("window_ns", to.window)("shared", to.shared)("workers", to.workers)("cpu_ns", to.cpu)(
      "run_queue_ns", to.run_queue)("throttled_ns", to.throttled);
}
void load(const Json& json, model::Stop::Pause& to) {
  Fields{json}("gc_id", to.gc_id)("duration_ns", to.duration)("name", to.name)("trigger", to.trigger)(
      "failure", to.failure)("cpu", to.cpu)("phases", to.phases);
  if (to.phases.size() > most_steps) throw InputError{"a pause has more than {} phases", most_steps};
}
/// Release 0.1 saved advice that can make a program run out of direct memory.
void withdraw_harmful_advice(std::string& remedy) {
  constexpr std::string_view harmful = ", or add -XX:+DisableExplicitGC";
  if (const std::size_t at = remedy.find(harmful); at != std::string::npos) remedy.erase(at, harmful.size());
}
void load(const Json& json, model::Stop& to) {
  Fields{json}("operation", to.operation)("start_ns", to.start)("stopped_ns", to.stopped)("reach_ns", to.reach)(
      "cause", to.cause)("trigger", to.trigger)("evidence", to.evidence)("remedy", to.remedy)("run", to.run)(
      "scheduling", to.scheduling)("pauses", to.pauses);
  if (to.remedy) withdraw_harmful_advice(*to.remedy);
}
void load(const Json& json, model::Finding& to) {
  Fields{json}("code", to.code)("title", to.title)("evidence", to.evidence)("remedy", to.remedy)("cost_ns", to.cost);
  withdraw_harmful_advice(to.remedy);
}
void load(const Json& json, model::Quota& to) {
  Fields{json}("cpus", to.cpus)("throttled_ns", to.throttled);
}
void load(const Json& json, model::PauseBin& to) {
  Fields{json}("from_ns", to.from)("to_ns", to.to)("count", to.count);
}
void load(const Json& json, model::Spike& to) {
  Fields{json}("at_ns", to.at)("max_ns", to.max)("count", to.count)("total_ns", to.total);
}
void load(const Json& json, model::HeapPoint& to) {
  Fields{json}("at_ns", to.at)("before_bytes", to.before)("after_bytes", to.after)("capacity_bytes", to.capacity);
}
void load(const Json& json, model::CpuPoint& to) {
  Fields{json}("at_ns", to.at)("cpu_ns", to.groups);
}
void load(const Json& json, model::Timeline& to) {
  Fields{json}("pauses", to.pauses)("safepoints", to.safepoints)("stalls", to.stalls)("heap", to.heap)(
      "cpu_groups", to.cpu_groups)("cpu", to.cpu);
  if (std::ranges::any_of(to.cpu,
                          [&](const model::CpuPoint& point) { return point.groups.size() != to.cpu_groups.size(); }))
    throw InputError{"its CPU times do not match its groups"};
}
void load(const Json& json, model::Warning& to) {
  Fields{json}("code", to.code)("message", to.message);
}
void load(const Json& json, model::Run& to) {
  Fields{json}("subject", to.subject)("sources", to.sources)("start_time", to.start_time)("wall_ns", to.wall)(
      "cpus", to.cpus)("peak_rss_bytes", to.peak_rss_bytes)("cpu", to.cpu)("pauses", to.pauses)(
      "safepoints", to.safepoints)("stalls", to.stalls)("utilisation", to.utilisation)("triggers", to.triggers)(
      "heap", to.heap)("phases", to.phases)("worst_stops", to.worst_stops)("quota", to.quota)(
      "pause_histogram", to.pause_histogram)("findings", to.findings)("timeline", to.timeline)("warnings", to.warnings);
  std::optional<model::Fingerprint> fingerprint;
  std::optional<bool> may_repeat;
  Fields{json}("out_of_memory", to.out_of_memory)("fingerprint", fingerprint)("may_repeat", may_repeat);
  to.fingerprint = fingerprint.value_or(model::Fingerprint{});
  to.may_repeat = may_repeat.value_or(false);
}

template <class T>
void load(const Json& json, std::vector<T>& values) {
  constexpr std::size_t longest = 100'000;
  if (!json.is_array() || json.size() > longest) throw InputError{"it is not a list of up to {}", longest};
  for (const Json& item : json) load(item, values.emplace_back());
}

template <class T>
void load(const Json& json, std::optional<T>& value) {
  load(json, value.emplace());
}

template <class T>
const Fields& Fields::operator()(const char* key, T& member) const {
  const auto found = object_.find(key);
  try {
    constexpr bool may_be_missing = requires { member.reset(); } || requires { member.emplace_back(); };
    if (found != object_.end() && !found->is_null()) {
      load(*found, member);
    } else if (!may_be_missing) {
      throw InputError{"it is missing"};
    }
  } catch (const InputError& error) {
    throw InputError{"{}: {}", key, error.what()};
  } catch (const Json::exception&) {
    throw InputError{"{}: it has the wrong type", key};
  }
  return *this;
}

model::Profile profile_of(const Json& json) {
  std::optional<int> schema;
  Fields{json}("schema", schema);
  if (!schema || !json.contains("subject")) throw InputError{"it is JSON, but not a profile of gcmeter's"};
  if (schema != model::schema_version)
    throw InputError{"it is a profile of schema {}, which needs a newer gcmeter", *schema};
  model::Profile profile{.was_saved = true};
  load(json, profile.total);
  std::optional<int> status;
  std::optional<CpuTime> command_cpu;
  std::optional<std::string> failure;
  Fields{json}("runs", profile.runs)("exit_status", status)("command_cpu_ns", command_cpu)("failure", failure)(
      "saved_by", profile.saved_by);
  if (const auto given = json.find("parameters"); given != json.end() && given->is_object()) {
    auto& parameters = profile.parameters.emplace();
    for (const auto& item : given->items())
      parameters.emplace_back(item.key(),
                              item.value().is_string() ? item.value().get<std::string>() : item.value().dump());
  }
  if (status) profile.command = {.cpu = command_cpu, .exit_status = *status, .failure = failure};
  return profile;
}

Json parse(std::string_view text) {
  return Json::parse(text, [](int depth, Json::parse_event_t, const Json&) {
    if (depth > deepest) throw InputError{"JSON nested more than {} deep is not a profile", deepest};
    return true;
  });
}

}  // namespace

std::vector<model::Profile> read(input::Stream& stream) {
  std::string_view text = stream.peek(size_limit + 1);
  if (text.size() > size_limit)
    throw InputError{"it is larger than {} MiB, the limit for a profile", size_limit >> 20U};
  std::vector<model::Profile> profiles;
  try {
    const std::string_view first_line = text.substr(0, text.find_first_of("\r\n"));
    const bool one_a_line = first_line.find("\"schema\"") != std::string_view::npos &&
                            first_line.find("\"runs\"") != std::string_view::npos;
    if (!one_a_line) return {profile_of(parse(text))};
    for (auto line = core::take_word(text, "\r\n"); !line.empty(); line = core::take_word(text, "\r\n")) {
      if (line.find_first_not_of(" \t") != std::string_view::npos) profiles.push_back(profile_of(parse(line)));
    }
  } catch (const Json::exception& error) {
    const std::string_view message = error.what();
    throw InputError{"it is a cut or damaged profile: {}", message.substr(message.find(']') + 2, 200)};
  }
  return profiles;
}

}  // namespace gcmeter::sources::profile
