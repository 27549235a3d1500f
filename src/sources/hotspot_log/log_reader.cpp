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

void LogReader::add(std::string_view line, Place place) {
  const UnifiedLine unified = parse_unified(line, parsers_->memo);
  const bool may_be_legacy = !unified.is_surely_unified();
  if (parsers_->unified.starts_another_run(unified) || (may_be_legacy && parsers_->legacy.starts_another_run(line)))
    end_run();
  run().place = place;
  const std::size_t noted = run().lines_noted;
  if (!parsers_->unified.add(unified) && may_be_legacy) parsers_->legacy.add(line);
  if (!place.origin.empty() && run().lines_noted > noted) check_origin(place);
}

void LogReader::check_origin(const Place& place) {
  if (place.origin == origin_) return;
  if (place.origin == earlier_origin_) {
    throw InputError{"the logs of several JVMs are mixed in it, at line {}: {} and {}. Pick one with grep", place.line,
                     origin_, earlier_origin_};
  }
  earlier_origin_ = std::exchange(origin_, std::string{place.origin});
}

void LogReader::end_run() {
  parsers_->unified.finish();
  parsers_->legacy.finish();
  run().finish();
  parsers_ = std::make_unique<Parsers>(sinks_, names_);
}

}  // namespace gcmeter::sources::hotspot_log
