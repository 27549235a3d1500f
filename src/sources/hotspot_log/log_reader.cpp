#include "sources/hotspot_log/log_reader.hpp"

#include "sources/hotspot_log/legacy.hpp"
#include "sources/hotspot_log/unified.hpp"

namespace gcmeter::sources::hotspot_log {

struct LogReader::Parsers {
  Parsers(model::RunSinks& sinks, model::Names& names) : sink{sinks.begin_run()}, run{*sink, names} {}

  std::unique_ptr<model::EventSink> sink;
  StampMemo memo;
  LogRun run;
  UnifiedParser unified{run};
  LegacyParser legacy{run};
};

LogReader::LogReader(model::RunSinks& sinks, model::Names& names)
    : sinks_{sinks}, names_{names}, parsers_{std::make_unique<Parsers>(sinks, names)} {}

LogReader::~LogReader() = default;

LogRun& LogReader::run() {
  return parsers_->run;
}

void LogReader::add(std::string_view line, const Place& place, std::string_view origin) {
  UnifiedLine unified = parse_unified(line, parsers_->memo);
  const bool may_be_legacy = !unified.is_surely_unified();
  if (!run().facts.has_several_writers &&
      (parsers_->unified.starts_another_run(unified) || (may_be_legacy && parsers_->legacy.starts_another_run(line))))
    end_run();
  LogRun& current = run();
  current.place = place;
  const std::size_t noted = current.lines_noted;
  if (!parsers_->unified.add(unified) && may_be_legacy) parsers_->legacy.add(line);
  if (current.lines_noted > noted && (origin != origin_ || unified.writer != writer_)) check_writer(unified, origin);
  is_in_order_ &= !current.is_in_doubt;
}

void LogReader::check_writer(const UnifiedLine& line, std::string_view origin) {
  std::string name = is_unmistakable(line) ? writer_of(line).name : writer_name_;
  if (origin_ && (origin != origin_ || name != writer_name_)) is_in_order_ = false;
  origin_ = origin;
  writer_ = line.writer;
  writer_name_ = std::move(name);
}

void LogReader::check_run(const LogRun& ended) {
  if (!ended.has_events && !ended.last_gc_id && !ended.announced) return;
  all_are_announced_ &= ended.announced;
  const auto [uptime, epoch] = ended.now;
  const std::int64_t start = epoch.value_or(0) - uptime.value_or(0);
  const auto near = starts_.lower_bound(start - second);
  all_have_own_starts_ &= uptime && epoch && (near == starts_.end() || *near > start + second);
  starts_.insert(start);
  is_in_order_ &= ++runs_ == 1 || all_are_announced_ || all_have_own_starts_;
}

void LogReader::end_run() {
  parsers_->unified.finish();
  parsers_->legacy.finish();
  check_run(run());
  run().finish();
  parsers_ = std::make_unique<Parsers>(sinks_, names_);
}

}  // namespace gcmeter::sources::hotspot_log
