#include "sources/hotspot_log/log_reader.hpp"

#include "sources/hotspot_log/describer.hpp"
#include "sources/hotspot_log/legacy.hpp"
#include "sources/hotspot_log/unified.hpp"

namespace gcmeter::sources::hotspot_log {
namespace {

class Parser final : public logs::RunParser {
 public:
  Parser(model::RunSinks& sinks, model::Names& names) : sink_{sinks.begin_run()}, run_{*sink_, names, facts} {}

  bool add(const logs::Line& line, std::string_view file) override {
    run_.place = {file, line.number};
    run_.has_scrambled_rows = has_scrambled_rows;
    const std::size_t noted = run_.lines_noted;
    UnifiedLine unified = parse_unified(line.text, memo_);
    if (!unified_.add(unified) && !unified.is_surely_unified()) legacy_.add(line.text);
    return run_.lines_noted > noted;
  }

  void note_seam(std::int64_t next_id, std::string_view file) override { run_.note_seam(next_id, file); }

  void finish() override {
    unified_.finish();
    legacy_.finish();
    run_.finish();
  }

 private:
  std::unique_ptr<model::EventSink> sink_;
  LastLineStart memo_;
  LogRun run_;
  UnifiedParser unified_{run_};
  LegacyParser legacy_{run_};
};

}  // namespace

constexpr logs::Syntax syntax = logs::Syntax::of<Describer, Parser>();

}  // namespace gcmeter::sources::hotspot_log
